# The image for the gate Job. `make dist` gathers its files, so building it needs no registry.
FROM scratch
COPY build/image/ /
COPY bin/club /usr/bin/club
# A number, so that Kubernetes can check runAsNonRoot.
USER 65532:65532
ENV PATH=/usr/bin HOME=/nonexistent
ENTRYPOINT ["club"]
