# Trino with the kylin plugin, the planner add-on and cube-builder.
# Run bin/package first, and build from the root of the checkout: docker build --file docker/Dockerfile .
FROM trinodb/trino:483

USER root
COPY docker/install.sh target/packages/ /tmp/packages/
RUN /tmp/packages/install.sh /tmp/packages /usr/lib/trino /opt && rm -r /tmp/packages
ENV PATH=/opt/trino-kylin/bin:$PATH
USER trino:trino
