/** A loopback TCP proxy that delays each reply by 1 ms. The arguments are its own port and the server's. */
void main(String[] arguments) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(Integer.parseInt(arguments[0]), 0, loopback)) {
        while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(loopback, Integer.parseInt(arguments[1]));
            startRelay(client, server, Runnable::run);
            ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
            startRelay(server, client, write -> timer.schedule(write, 1, TimeUnit.MILLISECONDS));
        }
    }
}

/** Passes each write, and finally the close, to {@code executor}, which must keep their order. */
void startRelay(Socket source, Socket target, Executor executor) throws IOException {
    target.setTcpNoDelay(true);
    Thread.ofPlatform().start(new FutureTask<>(() -> {
        try {
            byte[] buffer = new byte[1 << 16];
            for (int length; (length = source.getInputStream().read(buffer)) > 0; ) {
                byte[] chunk = Arrays.copyOf(buffer, length);
                executor.execute(new FutureTask<>(() -> {
                    target.getOutputStream().write(chunk);
                    return null;
                }));
            }
            return null;
        } finally {
            executor.execute(new FutureTask<>(() -> {
                target.close();
                return null;
            }));
        }
    }));
}
