package io.scd2asof.format.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.DataException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorOutputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;
import org.xerial.snappy.Snappy;

/** The codecs of the Avro specification, with a bound on what a block expands to. Each compresses at a fast level. */
enum Codec {
    NULL,
    DEFLATE,
    SNAPPY,
    BZIP2,
    XZ,
    ZSTANDARD;

    /** Enough for the dictionary of xz's highest preset. */
    private static final int XZ_MEMORY_KB = 80 << 10;

    static Codec named(String name) {
        for (Codec codec : values()) {
            if (codec.toString().equals(name)) {
                return codec;
            }
        }
        throw new DataException("The Avro file's codec is " + DataException.quote(name) + ", which is none of "
                + Arrays.toString(values()) + ".");
    }

    void decompress(byte[] block, int length, Bytes out) throws IOException {
        InputStream stored = new ByteArrayInputStream(block, 0, length);
        switch (this) {
            case NULL -> out.append(block, 0, length);
            case DEFLATE -> drain(new DeflateCompressorInputStream(stored, rawDeflate()), out);
            case SNAPPY -> out.append(unsnap(block, length - Integer.BYTES));
            case BZIP2 -> drain(new BZip2CompressorInputStream(stored), out);
            case XZ -> drain(new XZInputStream(stored, XZ_MEMORY_KB), out);
            case ZSTANDARD -> drain(new ZstdInputStreamNoFinalizer(stored), out);
        }
    }

    ByteBuffer compress(Bytes records) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        return switch (this) {
            case NULL -> ByteBuffer.wrap(records.array(), 0, records.size());
            case DEFLATE -> fill(new DeflateCompressorOutputStream(out, rawDeflate()), records, out);
            case SNAPPY -> snap(records);
            case BZIP2 -> fill(new BZip2CompressorOutputStream(out, 1), records, out);
            case XZ -> fill(new XZOutputStream(out, new LZMA2Options(0)), records, out);
            case ZSTANDARD -> fill(new ZstdOutputStreamNoFinalizer(out, 1), records, out);
        };
    }

    private static DeflateParameters rawDeflate() {
        DeflateParameters parameters = new DeflateParameters();
        parameters.setWithZlibHeader(false);
        parameters.setCompressionLevel(Deflater.BEST_SPEED);
        return parameters;
    }

    private static void drain(InputStream decompressor, Bytes out) throws IOException {
        int before = out.size();
        byte[] chunk = new byte[8192];
        try (decompressor) {
            for (int read = decompressor.read(chunk); read >= 0; read = decompressor.read(chunk)) {
                if (out.size() - before + read > Container.LARGEST_BLOCK) {
                    throw Container.tooLarge();
                }
                out.append(chunk, 0, read);
            }
        }
    }

    private static ByteBuffer fill(OutputStream compressor, Bytes records, ByteArrayOutputStream out)
            throws IOException {
        try (compressor) {
            compressor.write(records.array(), 0, records.size());
        }
        return ByteBuffer.wrap(out.toByteArray());
    }

    /** A snappy block is followed by a checksum of what it expands to. */
    private static byte[] unsnap(byte[] block, int length) throws IOException {
        if (length < 0) {
            throw new IOException("No checksum");
        }
        int expanded = Snappy.uncompressedLength(block, 0, length);
        if (expanded < 0 || expanded > Container.LARGEST_BLOCK) {
            throw Container.tooLarge();
        }
        byte[] records = new byte[expanded];
        Snappy.uncompress(block, 0, length, records, 0);
        if (ByteBuffer.wrap(block).getInt(length) != checksum(records, expanded)) {
            throw new IOException("Wrong checksum");
        }
        return records;
    }

    private static ByteBuffer snap(Bytes records) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(Snappy.maxCompressedLength(records.size()) + Integer.BYTES);
        int length = Snappy.compress(records.array(), 0, records.size(), block.array(), 0);
        return block.putInt(length, checksum(records.array(), records.size())).limit(length + Integer.BYTES);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
