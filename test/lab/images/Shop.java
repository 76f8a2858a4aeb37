import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A service that its variables can break: CONFIG_FILE, CACHE_MB, UPSTREAM (host:port) and PORT. */
public class Shop {
    static final List<byte[]> cache = new ArrayList<>();

    static String setting(String name, String fallback) {
        return System.getenv().getOrDefault(name, fallback);
    }

    static void prepare() throws IOException {
        Files.readAllBytes(Path.of(setting("CONFIG_FILE", "/dev/null")));
        for (int left = Integer.parseInt(setting("CACHE_MB", "0")); left > 0; left--) {
            cache.add(new byte[1 << 20]);
        }
        String[] upstream = setting("UPSTREAM", "").split(":");
        if (upstream.length == 2) {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(upstream[0], Integer.parseInt(upstream[1])), 5000);
            }
        }
    }

    public static void main(String[] args) throws IOException {
        System.out.println("INFO Starting Shop");
        try {
            prepare();
        } catch (IOException | NumberFormatException e) {
            throw new IllegalStateException("Application failed to start", e);
        }
        try (ServerSocket server = new ServerSocket(Integer.parseInt(setting("PORT", "8080")))) {
            System.out.println("INFO Listening on port " + server.getLocalPort());
            while (true) {
                try (Socket client = server.accept()) {
                    client.getInputStream().read(new byte[4096]);
                    client.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\nok\n".getBytes());
                } catch (IOException e) {
                    System.out.println("DEBUG A client went away");
                }
            }
        }
    }
}
