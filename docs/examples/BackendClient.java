import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Dispatches one job, waits for its callback, verifies the signature and prints the result. Needs only Java 17:
 *
 * <pre>java -Dfile.encoding=UTF-8 BackendClient.java WORKER_URL CALLBACK_PORT</pre>
 *
 * The secret comes from NINEGATE_CALLBACK_SECRET.
 */
public class BackendClient {
    public static void main(String[] args) throws Exception {
        URI workerUrl = URI.create(args[0]);
        int callbackPort = Integer.parseInt(args[1]);
        Mac mac = signer(System.getenv("NINEGATE_CALLBACK_SECRET"));
        CompletableFuture<byte[]> result = new CompletableFuture<>();

        HttpServer receiver = HttpServer.create(new InetSocketAddress("127.0.0.1", callbackPort), 0);
        receiver.createContext("/callback", exchange -> {
            // Verify the bytes as they came. Parsing and writing the JSON again would change them.
            byte[] body = exchange.getRequestBody().readAllBytes();
            String expected = HexFormat.of().formatHex(mac.doFinal(body));
            String given = String.valueOf(exchange.getRequestHeaders().getFirst("X-Signature"));
            boolean genuine = MessageDigest.isEqual(utf8(expected), utf8(given));
            byte[] reply = utf8(genuine ? "{\"code\": 0}" : "{\"code\": 401, \"msg\": \"bad signature\"}");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
            if (genuine) {
                result.complete(body);
            }
        });
        receiver.start();

        try {
            String job = """
                {"traceId": "%1$s", "idempotency_key": "%1$s", "kind": "generate", "templateId": "generic",
                 "brief": "小猫接住掉下来的鱼", "deadline_ms": 600000,
                 "callback": {"type": "http", "target": "http://127.0.0.1:%2$s/callback"}}
                """.formatted(UUID.randomUUID(), callbackPort);
            HttpRequest request = HttpRequest.newBuilder(workerUrl)
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(30))
                .POST(HttpRequest.BodyPublishers.ofString(job))
                .build();
            HttpResponse<String> response = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 202) {
                throw new IllegalStateException("HTTP " + response.statusCode() + ": " + response.body());
            }
            System.err.println("Accepted: " + response.body());
            System.out.write(result.get(11, TimeUnit.MINUTES));
            System.out.println();
        } finally {
            receiver.stop(0);
        }
    }

    static Mac signer(String secret) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(utf8(secret), "HmacSHA256"));
        return mac;
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
