# An example: the project's checks neither build nor run this image.
#   docker build --build-arg VERSION=1.2.0 --tag tacit .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /tacit ./cmd/tacit
RUN mkdir /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build --chown=65532:65532 /empty /var/lib/tacit
COPY --from=build /src/LICENSE /usr/share/doc/tacit/
COPY --from=build /tacit /usr/bin/
USER 65532:65532
ENV TACIT_DATA=/var/lib/tacit TACIT_LISTEN=:8080
VOLUME /var/lib/tacit
EXPOSE 8080
ENTRYPOINT ["/usr/bin/tacit"]
CMD ["serve"]
