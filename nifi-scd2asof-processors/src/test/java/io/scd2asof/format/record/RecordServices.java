package io.scd2asof.format.record;

import java.util.UUID;
import org.apache.nifi.avro.AvroReader;
import org.apache.nifi.avro.AvroRecordSetWriter;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.csv.CSVReader;
import org.apache.nifi.csv.CSVRecordSetWriter;
import org.apache.nifi.json.JsonRecordSetWriter;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.xml.XMLReader;
import org.apache.nifi.xml.XMLRecordSetWriter;

/** NiFi's own readers and writers, enabled in nifi-mock. Properties are given as names and values in turn. */
public enum RecordServices {
    CSV,
    JSON,
    AVRO,
    XML;

    public RecordReaderFactory reader(TestRunner runner, String... properties) {
        RecordReaderFactory reader = switch (this) {
            case CSV -> new CSVReader();
            case JSON -> new JsonTreeReader();
            case AVRO -> new AvroReader();
            case XML -> new XMLReader();
        };
        return enable(runner, reader, properties);
    }

    public RecordSetWriterFactory writer(TestRunner runner, String... properties) {
        RecordSetWriterFactory writer = switch (this) {
            case CSV -> new CSVRecordSetWriter();
            case JSON -> new JsonRecordSetWriter();
            case AVRO -> new AvroRecordSetWriter();
            case XML -> new XMLRecordSetWriter();
        };
        return enable(runner, writer, properties);
    }

    private static <T extends ControllerService> T enable(TestRunner runner, T service, String... properties) {
        try {
            runner.addControllerService(UUID.randomUUID().toString(), service);
        } catch (InitializationException e) {
            throw new IllegalStateException(e);
        }
        for (int i = 0; i < properties.length; i += 2) {
            runner.setProperty(service, shownAs(properties[i], service), properties[i + 1]);
        }
        runner.enableControllerService(service);
        return service;
    }

    /** The names on the canvas stay the same between releases, and the internal ones do not. */
    private static PropertyDescriptor shownAs(String name, ControllerService service) {
        return service.getPropertyDescriptors().stream()
                .filter(property -> property.getDisplayName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No property " + name));
    }
}
