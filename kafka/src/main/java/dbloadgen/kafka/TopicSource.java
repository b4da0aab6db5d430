package dbloadgen.kafka;

import dbloadgen.audit.stream.MessageSource;
import dbloadgen.audit.stream.StreamMessage;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import dbloadgen.model.WorkFailedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads the committed messages of all topics that match a pattern, now or later. It joins no group and commits no offsets. */
final class TopicSource implements MessageSource {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(8);
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(20);
    private static final long MIN_DISCOVERY_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

    /** The pause between two listings of the topics is this multiple of the time that one takes, up to a second. */
    private static final int DISCOVERY_INTERVAL_FACTOR = 10;

    private static final int MAX_LISTED_TOPICS = 10;

    private final String bootstrapServers;
    private final Pattern pattern;
    private final KafkaConsumer<byte[], byte[]> consumer;

    /** The end offsets at the start, of the partitions that have not been read up to them. */
    private final Map<TopicPartition, Long> backlogEnds = new ConcurrentHashMap<>();

    private final Set<Partition> trimmedPartitions = ConcurrentHashMap.newKeySet();
    private volatile List<String> allTopics = List.of();
    private volatile boolean responded = true;
    private volatile long discoveryStart;
    private long nextDiscovery;

    TopicSource(String bootstrapServers, Pattern pattern, Map<String, String> clientProperties, boolean skipsBacklog) {
        this.bootstrapServers = bootstrapServers;
        this.pattern = pattern;
        this.consumer = createConsumer(bootstrapServers, clientProperties);
        try {
            discoverPartitions();
            Map<TopicPartition, Long> endOffsets = consumer.endOffsets(consumer.assignment(), REQUEST_TIMEOUT);
            if (skipsBacklog) {
                endOffsets.forEach(consumer::seek);
                trimmedPartitions.clear();
            } else {
                backlogEnds.putAll(endOffsets);
            }
        } catch (KafkaException e) {
            close();
            throw explainError(e);
        }
    }

    private static KafkaConsumer<byte[], byte[]> createConsumer(
            String bootstrapServers, Map<String, String> clientProperties) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                ConsumerConfig.CLIENT_ID_CONFIG,
                "dbloadgen",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                2_000,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) POLL_TIMEOUT.toMillis(),
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1,
                ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
                false));
        settings.putAll(clientProperties);
        settings.keySet().removeIf(key -> key.startsWith("group."));
        settings.putAll(Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrapServers,
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false,
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "none"));
        try {
            return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (KafkaException e) {
            // The client's message can quote a password, so only the names of settings are taken from it.
            String message = e + " " + e.getCause();
            throw new BadInputException(
                    message.contains(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG)
                            ? "--kafka is " + ValueText.quoteForMessage(bootstrapServers)
                                    + ". Give HOST:PORT, with a host that can be resolved."
                            : "The Kafka client rejects --kafka-config. Check "
                                    + clientProperties.keySet().stream()
                                            .filter(message::contains)
                                            .findFirst()
                                            .orElse("its SASL and TLS settings")
                                    + ".");
        }
    }

    private void discoverPartitions() {
        long start = System.nanoTime();
        discoveryStart = start;
        try {
            var partitionsByTopic = consumer.listTopics(REQUEST_TIMEOUT);
            allTopics = partitionsByTopic.keySet().stream()
                    .filter(topic -> !topic.startsWith("__"))
                    .sorted()
                    .toList();
            Set<TopicPartition> added = partitionsByTopic.values().stream()
                    .flatMap(List::stream)
                    .filter(partition -> !partition.topic().startsWith("__")
                            && pattern.matcher(partition.topic()).matches())
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .filter(Predicate.not(consumer.assignment()::contains))
                    .collect(Collectors.toSet());
            if (!added.isEmpty()) {
                Map<TopicPartition, Long> firstOffsets = consumer.beginningOffsets(added, REQUEST_TIMEOUT);
                consumer.assign(Stream.concat(consumer.assignment().stream(), added.stream())
                        .toList());
                firstOffsets.forEach(consumer::seek);
                added.stream()
                        .filter(partition -> firstOffsets.getOrDefault(partition, 0L) > 0)
                        .forEach(partition ->
                                trimmedPartitions.add(new Partition(partition.topic(), partition.partition())));
            }
            responded = true;
        } finally {
            long elapsed = Math.min(System.nanoTime() - start, MIN_DISCOVERY_INTERVAL);
            nextDiscovery = System.nanoTime() + Math.max(MIN_DISCOVERY_INTERVAL, DISCOVERY_INTERVAL_FACTOR * elapsed);
            discoveryStart = 0;
        }
    }

    @Override
    public List<StreamMessage> pollMessages() {
        Thread.currentThread().setContextClassLoader(TopicSource.class.getClassLoader());
        List<StreamMessage> messages = new ArrayList<>();
        try {
            // This comes before the poll, because the previous messages have been passed on only now.
            backlogEnds.entrySet().removeIf(end -> consumer.position(end.getKey(), REQUEST_TIMEOUT) >= end.getValue());
            if (System.nanoTime() - nextDiscovery > 0) {
                discoverPartitions();
            }
            if (consumer.assignment().isEmpty()) {
                LockSupport.parkNanos(POLL_TIMEOUT.toNanos());
            } else {
                consumer.poll(POLL_TIMEOUT)
                        .forEach(message -> messages.add(new StreamMessage(
                                message.topic(),
                                message.partition(),
                                ~message.offset(),
                                true,
                                message.key(),
                                message.value())));
            }
        } catch (TimeoutException _) {
            responded = false;
        } catch (KafkaException e) {
            throw explainError(e);
        }
        return messages;
    }

    private WorkFailedException explainError(@Nullable KafkaException error) {
        return new WorkFailedException("Kafka at " + bootstrapServers
                + switch (error) {
                    case null ->
                        " has stopped responding, so the missing events cannot be judged. Check that the broker is running.";
                    case TimeoutException _ ->
                        " does not respond. Check that the broker is running, and that --kafka-config has its security.protocol.";
                    case AuthenticationException _ -> " refused the login or the TLS handshake. Check --kafka-config.";
                    case AuthorizationException _ ->
                        " denies access to a topic. Grant the user READ and DESCRIBE on the topics.";
                    case OffsetOutOfRangeException _ ->
                        " deleted messages before they were read. Raise the topics' retention.";
                    default -> " failed: " + error.getMessage();
                });
    }

    @Override
    public boolean isLive() {
        return true;
    }

    /** Returns true as well when the broker is down, so that the wait for it has a limit. */
    @Override
    public boolean hasReadBacklog() {
        return backlogEnds.isEmpty() || !responded;
    }

    @Override
    public void requireReadable() {
        long pendingSince = discoveryStart;
        if (!responded
                || !backlogEnds.isEmpty()
                || (pendingSince != 0 && System.nanoTime() - pendingSince > REQUEST_TIMEOUT.toNanos() / 4)) {
            throw explainError(null);
        } else if (allTopics.stream().noneMatch(pattern.asMatchPredicate())) {
            throw new BadInputException("No topic matches " + ValueText.quoteForMessage(pattern.pattern())
                    + " as a whole. Check --topics, and that the connector is running. Kafka has "
                    + (allTopics.isEmpty()
                            ? "no topics"
                            : allTopics.stream().limit(MAX_LISTED_TOPICS).collect(Collectors.joining(", ")))
                    + (allTopics.size() > MAX_LISTED_TOPICS ? " and more." : "."));
        }
    }

    @Override
    public Set<Partition> listTrimmedPartitions() {
        return Set.copyOf(trimmedPartitions);
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
