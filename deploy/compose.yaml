# Two Tacit nodes on PostgreSQL. An example: the project's checks neither build nor run it.
# docs/install.md says what goes in .env. Put a proxy that ends TLS in front of ports 8081 and 8082.
name: tacit

x-node: &node
  build: ..
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 1m
  depends_on:
    database: {condition: service_healthy}
  environment:
    # The database is reached only over Compose's own network.
    TACIT_DATABASE_URL: postgres://tacit@database/tacit?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    TACIT_MASTER_KEY: ${TACIT_MASTER_KEY:?set it in .env}
    TACIT_PUBLIC_URL: ${TACIT_PUBLIC_URL:?set it in .env}
    TACIT_COUNTRIES: ${TACIT_COUNTRIES:?set it in .env}
    TACIT_SMS: webhook
    TACIT_SMS_WEBHOOK_URL: ${TACIT_SMS_WEBHOOK_URL:?set it in .env}

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
  node2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tacit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first fills the folder answers on the socket too.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tacit]
      interval: 2s
      retries: 30

volumes:
  database:
