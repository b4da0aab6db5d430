package dbloadgen.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A loopback TCP proxy in front of a test server, which can delay replies, drop single messages or drop all traffic.
 */
public final class FaultInjectingProxy implements AutoCloseable {
    /** The fault that is applied to a message. Its connection is then closed. */
    public enum Fault {
        REPLY_LOST,
        REQUEST_LOST,
        /** The client is disconnected immediately, and its request reaches the server 300 ms later. */
        REQUEST_LATE
    }

    private final ServerSocket serverSocket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final String serverUrl;
    private final int serverPort;
    private final AtomicInteger messageCount = new AtomicInteger();

    private final AtomicInteger replyCount = new AtomicInteger();
    private volatile Fault activeFault;
    private volatile boolean droppingTraffic;
    private volatile boolean refusingConnections;
    private volatile Duration replyDelay = Duration.ZERO;
    private final ScheduledExecutorService delayExecutor = Executors.newSingleThreadScheduledExecutor();

    public FaultInjectingProxy(TestServer server) throws IOException {
        this(
                server,
                URI.create(server.getCredentials().url().substring("jdbc:".length()))
                        .getPort());
    }

    public FaultInjectingProxy(TestServer server, int port) throws IOException {
        serverUrl = server.getCredentials().url();
        serverPort = port;
        startDaemon(() -> {
            while (true) {
                Socket clientSocket = serverSocket.accept();
                if (refusingConnections) {
                    clientSocket.close();
                    continue;
                }
                Socket databaseSocket = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                sockets.addAll(List.of(clientSocket, databaseSocket));
                startDaemon(() -> relayTraffic(clientSocket, databaseSocket, true));
                startDaemon(() -> relayTraffic(databaseSocket, clientSocket, false));
            }
        });
    }

    public int getPort() {
        return serverSocket.getLocalPort();
    }

    /** Returns the number of chunks that the server has sent, which is at least the number of round trips. */
    public int getReplyCount() {
        return replyCount.get();
    }

    public void delayReplies(Duration delay) {
        replyDelay = delay;
    }

    public String getUrl() {
        return serverUrl.replace(":" + serverPort, ":" + serverSocket.getLocalPort())
                + "?sslmode=disable&sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    /** Applies {@code fault} to the next message and to every 41st message after it. */
    public void injectFault(Fault fault) {
        activeFault = fault;
    }

    public void setRefusingConnections(boolean refusing) {
        refusingConnections = refusing;
    }

    public void dropTraffic() {
        droppingTraffic = true;
    }

    private Void relayTraffic(Socket sourceSocket, Socket targetSocket, boolean isRequestDirection) throws Exception {
        targetSocket.setTcpNoDelay(true);
        byte[] buffer = new byte[1 << 16];
        for (int length = readChunk(sourceSocket, buffer); length > 0; length = readChunk(sourceSocket, buffer)) {
            replyCount.addAndGet(isRequestDirection ? 0 : 1);
            Fault currentFault = activeFault;
            if (currentFault != null
                    && isRequestDirection != (currentFault == Fault.REPLY_LOST)
                    && messageCount.getAndIncrement() % 41 == 0) {

                Socket clientSocket = isRequestDirection ? sourceSocket : targetSocket;

                clientSocket.close();
                if (currentFault == Fault.REQUEST_LATE) {
                    Thread.sleep(300);
                    targetSocket.getOutputStream().write(buffer, 0, length);
                    Thread.sleep(100);
                }
                (isRequestDirection ? targetSocket : sourceSocket).close();
                return null;
            } else if (!isRequestDirection && !replyDelay.isZero()) {
                byte[] reply = Arrays.copyOf(buffer, length);
                delayExecutor.schedule(
                        () -> {
                            targetSocket.getOutputStream().write(reply);
                            return null;
                        },
                        replyDelay.toNanos(),
                        TimeUnit.NANOSECONDS);
            } else if (!droppingTraffic) {
                targetSocket.getOutputStream().write(buffer, 0, length);
            }
        }
        if (!droppingTraffic) {
            targetSocket.close();
        }
        return null;
    }

    private static int readChunk(Socket socket, byte[] buffer) {
        try {
            return socket.getInputStream().read(buffer);
        } catch (IOException _) {
            return -1;
        }
    }

    /** Each task ends with an exception when its socket is closed, which the FutureTask discards. */
    private static void startDaemon(Callable<Void> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        delayExecutor.shutdownNow();
        serverSocket.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
