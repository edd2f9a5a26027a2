# Gamehall at http://127.0.0.1:8800/, with its games in a volume. See docs/deploying.md.
services:
  gamehall:
    build: .
    restart: unless-stopped
    ports:
      # LISTEN=0.0.0.0 opens it to the network. This one port has every game.
      - "${LISTEN:-127.0.0.1}:8800:8800"
    environment:
      # Each is passed on from the shell or from .env, if it is set there.
      - GAMEHALL_PUBLIC_URL
      - GAMEHALL_TRUSTED_PROXIES
      - GAMEHALL_KEEP_DAYS
    volumes:
      - games:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  games:
