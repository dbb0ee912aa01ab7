# One model for a team. docs/install.md says how to use it.
name: panemate

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-ollama: &ollama
  <<: *confined
  image: ollama/ollama:${OLLAMA_VERSION:-0.24.0}

services:
  ollama:
    <<: *ollama
    restart: unless-stopped
    # Ollama has no authentication, and a port that Docker publishes bypasses ufw. Reach it through ssh.
    ports: ["127.0.0.1:${OLLAMA_PORT:-11434}:11434"]
    environment:
      OLLAMA_NO_CLOUD: "1"
      OLLAMA_KEEP_ALIVE: "-1"
      # Each slot keeps one conversation's prompt cached, and takes the memory of one window.
      OLLAMA_NUM_PARALLEL: ${OLLAMA_NUM_PARALLEL:-2}
    volumes: ["models:/root/.ollama"]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
      start_period: 30s

  pull:
    <<: *ollama
    command: [pull, "${PANEMATE_MODEL:-qwen3:4b-instruct}"]
    environment:
      OLLAMA_HOST: ollama:11434
    depends_on:
      ollama: { condition: service_healthy }

  panemate:
    <<: *confined
    build: .
    # Only `docker compose run` starts it.
    profiles: [client]
    init: true
    environment:
      OLLAMA_HOST: ollama:11434
      PANEMATE_MODEL: ${PANEMATE_MODEL:-qwen3:4b-instruct}
    volumes: ["home:/home/node"]
    depends_on:
      ollama: { condition: service_healthy }

volumes:
  models:
  home:
