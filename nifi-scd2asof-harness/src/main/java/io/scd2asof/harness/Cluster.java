package io.scd2asof.harness;

import static io.scd2asof.testkit.Machine.LOOPBACK;

import io.scd2asof.testkit.Await;
import io.scd2asof.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** NiFi nodes that run one flow. The first also runs the cluster's ZooKeeper. */
public record Cluster(List<NiFi> nodes) implements AutoCloseable {
    public static Cluster start(int size, NiFiSettings settings) throws IOException {
        int zooKeeperPort = Machine.freePort();
        NiFiSettings common = settings.jvmFlag(LoopbackAgent.jvmFlag())
                .property("nifi.sensitive.props.key", UUID.randomUUID())
                .property("nifi.cluster.is.node", true)
                .property("nifi.cluster.protocol.is.secure", false)
                .property("nifi.cluster.node.address", LOOPBACK)
                .property("nifi.cluster.load.balance.host", LOOPBACK)
                .property("nifi.cluster.flow.election.max.candidates", size)
                .property("nifi.cluster.protocol.heartbeat.interval", "1 sec")
                // The nodes share one machine's cores, and a slow answer must not pass for a lost node.
                .property("nifi.cluster.protocol.heartbeat.missable.max", 60)
                .property("nifi.cluster.node.read.timeout", "60 sec")
                .property("nifi.zookeeper.session.timeout", "60 secs")
                .property("nifi.zookeeper.connect.string", LOOPBACK + ":" + zooKeeperPort)
                .property("nifi.state.management.embedded.zookeeper.properties", "conf/zookeeper.properties");
        List<NiFi> nodes = new ArrayList<>();
        for (int node = 0; node < size; node++) {
            NiFi nifi = NiFi.layOut(common.property("nifi.cluster.node.protocol.port", Machine.freePort())
                    .property("nifi.cluster.load.balance.port", Machine.freePort())
                    .property("nifi.state.management.embedded.zookeeper.start", node == 0));
            Files.writeString(nifi.home().resolve("conf/zookeeper.properties"), """
            clientPortAddress=%s
            clientPort=%d
            dataDir=repositories/zookeeper
            tickTime=3000
            admin.enableServer=false
            """.formatted(LOOPBACK, zooKeeperPort));
            nifi.launch();
            nodes.add(nifi);
        }
        for (NiFi node : nodes) {
            node.awaitReady();
        }
        Rest rest = nodes.getFirst().rest();
        Await.until(
                "all nodes to connect",
                () -> rest.get("flow/cluster/summary")
                                .at("/clusterSummary/connectedNodeCount")
                                .asInt()
                        == size);
        return new Cluster(List.copyOf(nodes));
    }

    /** A new process group, on all nodes. */
    public Flow flow(String name) {
        return Flow.root(nodes).group(name);
    }

    @Override
    public void close() {
        nodes.forEach(NiFi::close);
    }
}
