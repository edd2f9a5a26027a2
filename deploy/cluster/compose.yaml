# Two nodes, PostgreSQL and nginx, at http://127.0.0.1:8800/. See docs/cluster.md.
x-node: &node
  build: ../..
  restart: unless-stopped
  environment:
    GAMEHALL_HOST: 0.0.0.0
    GAMEHALL_DATABASE: postgresql://gamehall@database/gamehall
    GAMEHALL_TRUSTED_PROXIES: 172.29.88.10
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
  depends_on:
    database:
      condition: service_healthy

services:
  # nginx looks a name up only when it starts, so the nodes have fixed addresses.
  node1:
    <<: *node
    networks:
      default:
        ipv4_address: 172.29.88.11

  node2:
    <<: *node
    networks:
      default:
        ipv4_address: 172.29.88.12

  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: gamehall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - games:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gamehall]
      interval: 2s
      retries: 30

  balancer:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - "${LISTEN:-127.0.0.1}:8800:8800"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    networks:
      default:
        ipv4_address: 172.29.88.10

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.88.0/24

volumes:
  games:
