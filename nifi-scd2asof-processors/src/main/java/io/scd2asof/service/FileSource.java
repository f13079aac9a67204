package io.scd2asof.service;

import io.scd2asof.format.Content;
import io.scd2asof.format.Format;
import io.scd2asof.value.DataException;
import io.scd2asof.value.Rows;
import io.scd2asof.value.Selection;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A history file, whose attributes tell when it has changed. */
final class FileSource implements HistorySource {
    // Two writes within one tick of the file system's clock leave the same attributes, so a file is read only once it
    // has been still for longer than a tick. That also waits out most programs that write it in place.
    private static final Duration FINE_TICK = Duration.ofMillis(100);
    private static final Duration COARSE_TICK = Duration.ofMillis(2100);

    private static final int MOST_WAITS = 100;

    private final Path path;
    private final Format format;
    private final Selection selection;
    private Map<String, Object> cached = Map.of();

    FileSource(Path path, Format format, Selection selection) {
        this.path = path;
        this.format = format;
        this.selection = selection;
    }

    @Override
    public Visit visit() throws IOException, InterruptedException {
        Map<String, Object> attributes = attributes();
        for (int waits = 0; !attributes.equals(cached); waits++) {
            if (waits == MOST_WAITS) {
                throw new DataException("It keeps changing. Write it under another name, and then rename it.");
            }
            Instant changed =
                    attributes.getOrDefault("ctime", attributes.get("lastModifiedTime")) instanceof FileTime time
                            ? time.toInstant()
                            : Instant.now();
            Duration tick = changed.get(ChronoField.NANO_OF_SECOND) == 0 ? COARSE_TICK : FINE_TICK;
            Duration age = Duration.between(changed, Instant.now());
            // A time in the future comes from another machine's clock, and says nothing of the age.
            Thread.sleep(age.isNegative() ? tick : tick.minus(age));
            Map<String, Object> before = attributes;
            attributes = attributes();
            if (attributes.equals(before)) {
                break;
            }
        }
        return new FileVisit(attributes);
    }

    private Map<String, Object> attributes() throws IOException {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new DataException(
                    "History File " + path.toAbsolutePath() + " is not a file that NiFi can read on this node.");
        }
        // No program can set ctime back, as copying tools do with the modification time.
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return Files.readAttributes(path, (unix ? "unix:ctime," : "creationTime,") + "size,lastModifiedTime,fileKey");
    }

    @Override
    public String description() {
        return "the file " + path;
    }

    @Override
    public String cheaperChecks() {
        return "Set Maximum Staleness to check less often.";
    }

    private final class FileVisit implements Visit {
        private final Map<String, Object> attributes;
        private @Nullable FileChannel channel;

        FileVisit(Map<String, Object> attributes) {
            this.attributes = attributes;
        }

        @Override
        public boolean mayHaveChanged() {
            return !attributes.equals(cached);
        }

        @Override
        public Rows open() throws IOException {
            channel = FileChannel.open(path);
            Map<String, String> named = Map.of("filename", String.valueOf(path.getFileName()));
            return format.open(new Content(new Rewindable(channel), channel.size(), named), selection);
        }

        @Override
        public boolean wasSteady() throws IOException {
            return attributes.equals(attributes());
        }

        @Override
        public void confirm() {
            cached = attributes;
        }

        @Override
        public void close() throws IOException {
            if (channel != null) {
                channel.close();
            }
        }
    }

    /** Schema inference reads the whole content and then resets, further than any buffer reaches. */
    private static final class Rewindable extends FilterInputStream {
        private final FileChannel channel;
        private long mark;

        Rewindable(FileChannel channel) {
            super(Channels.newInputStream(channel));
            this.channel = channel;
        }

        @Override
        public boolean markSupported() {
            return true;
        }

        @Override
        public synchronized void mark(int ignoredLimit) {
            try {
                mark = channel.position();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public synchronized void reset() throws IOException {
            channel.position(mark);
        }
    }
}
