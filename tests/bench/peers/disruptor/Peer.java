import com.lmax.disruptor.BatchEventProcessorBuilder;
import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The loops of core/bench/harness.hpp over the LMAX Disruptor: one producer, busy spinning, events
 * written in place. System.nanoTime is CLOCK_MONOTONIC.
 *
 * <p>Arguments: slots, batch, rate in Hz or 0, nanoseconds to run, the producer's core, the
 * consumer's. Prints messages a second, messages lost, and when paced every latency.
 */
public final class Peer {
  private static final int SIZE = 100;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final RingBuffer<byte[]> ring;
  private final int batch;
  private final long period;
  private final byte[] source = new byte[SIZE];
  private final long[] sentAt;
  private final long[] receivedAt;
  private final Reader reader = new Reader();

  /** Padded, so that the consumer's counters share no cache line with the producer's data. */
  private static final class Reader {
    final long[] counters = new long[34];
    static final int EXPECTED = 16;
    static final int WRONG = 17;
  }

  private Peer(int slots, int batch, long rate, long duration) {
    ring = RingBuffer.createSingleProducer(() -> new byte[SIZE], slots, new BusySpinWaitStrategy());
    this.batch = batch;
    period = rate == 0 ? 0 : 1_000_000_000 / rate;
    final int traced = period == 0 ? 0 : Integer.highestOneBit((int) (duration / period) + 1024) * 2;
    sentAt = new long[traced];
    receivedAt = new long[traced];
  }

  private static void pinThisThread(String core) {
    try {
      final String id = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString();
      if (new ProcessBuilder("taskset", "-pc", core, id).start().waitFor() != 0) System.exit(1);
    } catch (Exception error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  private void read(byte[] message, long sequence, boolean endOfBatch) {
    final long first = (long) WORD.get(message, 0);
    if (period != 0) receivedAt[(int) first & (receivedAt.length - 1)] = System.nanoTime();
    final long expected = reader.counters[Reader.EXPECTED]++;
    if (first != expected || (long) WORD.get(message, SIZE - 8) != expected) {
      reader.counters[Reader.WRONG]++;
    }
  }

  private void send() {
    final long last = ring.next(batch);
    for (long number = last - batch + 1; number <= last; number++) {
      final byte[] message = ring.get(number);
      System.arraycopy(source, 0, message, 0, SIZE);
      WORD.set(message, SIZE - 8, number);
      WORD.set(message, 0, number);
      if (period != 0) sentAt[(int) number & (sentAt.length - 1)] = System.nanoTime();
    }
    ring.publish(last - batch + 1, last);
  }

  /** Returns when the consumer has read everything. */
  private void sendFor(long duration) {
    final long start = System.nanoTime();
    if (period == 0) {
      while (System.nanoTime() - start < duration) {
        for (int sent = 0; sent < 1024; sent += batch) send();
      }
    } else {
      for (long due = 0; due < duration; due += period) {
        while (System.nanoTime() - start < due) {}
        send();
      }
    }
    while (ring.getMinimumGatingSequence() != ring.getCursor()) Thread.onSpinWait();
  }

  private void run(long duration, String producerCore, String consumerCore)
      throws InterruptedException {
    final var processor = new BatchEventProcessorBuilder().build(ring, ring.newBarrier(), this::read);
    ring.addGatingSequences(processor.getSequence());
    final Thread consumer =
        new Thread(
            () -> {
              pinThisThread(consumerCore);
              processor.run();
            });
    consumer.setDaemon(true);
    consumer.start();
    pinThisThread(producerCore);
    // With pauses, in which the compiler's threads find a core.
    for (int round = 0; round < 20; round++) {
      sendFor(25_000_000);
      Thread.sleep(15);
    }

    final long first = ring.getCursor() + 1;
    final long start = System.nanoTime();
    sendFor(duration);
    final double seconds = (System.nanoTime() - start) / 1e9;
    final long end = ring.getCursor() + 1;
    final StringBuilder out = new StringBuilder();
    out.append((long) ((end - first) / seconds)).append('\n');
    out.append(reader.counters[Reader.WRONG] + end - reader.counters[Reader.EXPECTED]).append('\n');
    for (long number = first; period != 0 && number < end; number++) {
      final int index = (int) number & (sentAt.length - 1);
      out.append(receivedAt[index] - sentAt[index]).append('\n');
    }
    System.out.print(out);
  }

  public static void main(String[] words) throws InterruptedException {
    final long duration = Long.parseLong(words[3]);
    new Peer(Integer.parseInt(words[0]), Integer.parseInt(words[1]), Long.parseLong(words[2]), duration)
        .run(duration, words[4], words[5]);
  }
}
