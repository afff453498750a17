# A coordinator, a worker, a Hive Metastore, PostgreSQL, S3 storage and the builder, to try the product out.
#   bin/package
#   KYLIN_STORE_PASSWORD=... S3_SECRET_KEY=... docker compose --file docker/compose.yaml up --build
# Trino has no login here, so its port is published on loopback only.
name: trino-kylin

x-environment: &environment
  AWS_ACCESS_KEY_ID: kylin
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?Choose a secret key for the S3 server}
  AWS_EC2_METADATA_DISABLED: "true"
  S3_ENDPOINT: http://s3:8333

x-node-environment: &node-environment
  <<: *environment
  METASTORE_URI: thrift://metastore:9083
  KYLIN_STORE_URL: jdbc:postgresql://postgres/kylin
  KYLIN_STORE_PASSWORD: ${KYLIN_STORE_PASSWORD:?Choose a password for the store}
  TRINO_URL: http://coordinator:8080

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
  volumes:
    - ./etc/config.properties:/etc/trino/config.properties:ro
    - ./etc/catalog:/etc/trino/catalog:ro
  depends_on: [metastore, postgres]

services:
  coordinator:
    <<: *node
    mem_limit: 4g
    environment:
      <<: *node-environment
      TRINO_COORDINATOR: "true"
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *node
    mem_limit: 4g
    environment:
      <<: *node-environment
      TRINO_COORDINATOR: "false"

  builder:
    <<: *node
    environment: *node-environment
    volumes:
      - ./etc/catalog:/home/trino/etc/catalog:ro
    entrypoint: [cube-builder, --home, /home/trino, --server, "http://coordinator:8080", --catalog, hive]
    command: [watch]
    healthcheck:
      disable: true
    depends_on:
      coordinator:
        condition: service_healthy

  metastore:
    image: apache/hive:4.0.1
    environment:
      <<: *environment
      SERVICE_NAME: metastore
      SERVICE_OPTS: -Dmetastore.warehouse.dir=s3://lake/warehouse -Dmetastore.metadata.transformer.class=
      HIVE_AUX_JARS_PATH: /opt/hadoop/share/hadoop/tools/lib/hadoop-aws-3.3.6.jar:/opt/hadoop/share/hadoop/tools/lib/aws-java-sdk-bundle-1.12.367.jar
    volumes:
      - ./metastore/core-site.xml:/opt/hive/conf/core-site.xml:ro
    depends_on:
      bucket:
        condition: service_completed_successfully

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: kylin
      POSTGRES_PASSWORD: ${KYLIN_STORE_PASSWORD}

  s3:
    image: chrislusf/seaweedfs:4.00
    environment: *environment
    command: [server, -s3, -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=100]

  # A bucket is a directory of SeaweedFS's filer.
  bucket:
    image: curlimages/curl:8.16.0
    command: [--silent, --retry, "60", --retry-delay, "1", --retry-all-errors, --request, POST, "http://s3:8888/buckets/lake/"]
    depends_on: [s3]
