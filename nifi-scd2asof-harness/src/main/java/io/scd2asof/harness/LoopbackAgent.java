package io.scd2asof.harness;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import io.scd2asof.testkit.Machine;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;

/**
 * A Java agent that makes a JVM's server sockets listen on loopback. NiFi opens its cluster protocol port on every
 * interface and has no setting against it, and the harness's clusters have no authentication.
 */
public final class LoopbackAgent {
    private LoopbackAgent() {}

    public static void premain(String options, Instrumentation jvm)
            throws ClassNotFoundException, UnmodifiableClassException {
        byte[] changed = new ByteBuddy()
                .redefine(ServerSocket.class)
                .visit(Advice.to(LoopbackAgent.class).on(named("bind").and(takesArguments(2))))
                .make()
                .getBytes();
        jvm.redefineClasses(new ClassDefinition(ServerSocket.class, changed));
    }

    /** Writes the agent's jar, which only points at this class, and returns the JVM flag that loads it. */
    static String jvmFlag() throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Machine.jarOf(LoopbackAgent.class).toUri() + " "
                        + Machine.jarOf(ByteBuddy.class).toUri());
        attributes.putValue("Premain-Class", LoopbackAgent.class.getName());
        attributes.putValue("Can-Redefine-Classes", "true");
        Path jar = Files.createDirectories(Distribution.FOLDER).resolve("loopback-agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    @SuppressWarnings("UnusedVariable") // Byte Buddy copies this body into bind, where the assignment counts.
    @Advice.OnMethodEnter
    static void beforeBind(@Advice.Argument(value = 0, readOnly = false) SocketAddress address) {
        if (address instanceof InetSocketAddress wanted) {
            address = new InetSocketAddress(InetAddress.getLoopbackAddress(), wanted.getPort());
        }
    }
}
