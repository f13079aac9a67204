package io.scd2asof.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** Turns files into FlowFiles, by a running GetFile and a folder in each node's home. */
public final class Inlet {
    private final Flow flow;
    private final String folder = "inlets/" + UUID.randomUUID();
    private final Queue queue;

    Inlet(Flow flow, Processor target) throws IOException {
        this.flow = flow;
        for (NiFi node : flow.nodes()) {
            Files.createDirectories(node.home().resolve(folder));
        }
        Processor getFile =
                flow.processor("GetFile", Map.of("Input Directory", folder)).configure("yieldDuration", "50 millis");
        queue = getFile.connect("success", target);
        getFile.start();
    }

    /** Where the FlowFiles wait for the processor. */
    public Queue queue() {
        return queue;
    }

    /** Sends a copy of a file, with its name as {@code filename}. Files sent close together may arrive in any order. */
    public void send(Path file) throws IOException {
        send(flow.nodes().getFirst(), file);
    }

    /** As {@link #send(Path)}, for UTF-8 text. */
    public void send(String text) throws IOException {
        send(flow.file("input", text));
    }

    /** As {@link #send(Path)}, on one node of a cluster. */
    public void send(NiFi node, Path file) throws IOException {
        // A folder each, so that one name can be sent twice. GetFile must not see the file before it is whole.
        Path own = Files.createTempDirectory(node.home().resolve(folder), "");
        Path partial = own.resolve(".partial");
        try (OutputStream out = Files.newOutputStream(partial)) {
            Files.copy(file, out);
        }
        Files.move(partial, own.resolve(file.getFileName()));
    }
}
