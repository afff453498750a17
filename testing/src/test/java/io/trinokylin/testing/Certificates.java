package io.trinokylin.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Makes a key store that serves as its own trust store. */
final class Certificates {
    static final String PASSWORD = "keys-hush-hush";

    private Certificates() {}

    static Path forLoopback(Path directory) throws IOException {
        Path keys = directory.resolve("keys.p12");
        Service.start(
                        directory,
                        "keytool",
                        Path.of(Hadoop.JAVA).resolveSibling("keytool").toString(),
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=127.0.0.1",
                        "-ext",
                        "SAN=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        PASSWORD)
                .running()
                .await()
                .output();
        return keys;
    }

    static SSLContext trusting(Path keys) throws IOException {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
