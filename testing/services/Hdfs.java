import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Runs HDFS on loopback, given a directory and a port. */
final class Hdfs {
    void main(String[] arguments) throws Exception {
        Configuration configuration = new Configuration();
        configuration.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, arguments[0]);
        configuration.setBoolean("dfs.permissions.enabled", false);
        new MiniDFSCluster.Builder(configuration)
                .nameNodePort(Integer.parseInt(arguments[1]))
                .build()
                .waitActive();
        System.out.println("HDFS is ready");
        Thread.currentThread().join();
    }
}
