import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves a Hive Metastore 3.1, which has no setting for its address, on loopback. The arguments are its schema's SQL and a port. */
final class Metastore3 {
    public static void main(String[] arguments) throws Exception {
        Class.forName("org.apache.derby.jdbc.EmbeddedDriver").getConstructor().newInstance();
        try (Connection derby = DriverManager.getConnection(System.getProperty("javax.jdo.option.ConnectionURL"));
                Statement statement = derby.createStatement()) {
            for (String sql : Files.readString(Path.of(arguments[0])).replaceAll("--.*", "").split(";")) {
                if (!sql.isBlank()) {
                    statement.execute(sql);
                }
            }
        }
        Configuration configuration = MetastoreConf.newMetastoreConf();
        ThriftHiveMetastore.Iface handler = RetryingHMSHandler.getProxy(
                configuration, new HiveMetaStore.HMSHandler("test", configuration, false), false);
        TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])));
        new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(new ThriftHiveMetastore.Processor<>(handler)))
                .serve();
    }
}
