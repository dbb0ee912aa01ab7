# panemate with tmux, for use with compose.yaml. The first stage has the compiler that node-pty needs.
FROM node:22-bookworm AS build
WORKDIR /src
COPY . .
RUN npm run package -- --pack-destination /tmp \
  && npm install --global --prefix /opt/panemate /tmp/panemate-*.tgz \
  && rm -rf /opt/panemate/lib/node_modules/panemate/node_modules/node-pty/prebuilds

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git less procps ripgrep tmux \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /work
COPY --from=build /opt/panemate /opt/panemate
ENV PATH=/opt/panemate/bin:$PATH LANG=C.UTF-8 SHELL=/bin/bash
USER node
WORKDIR /work
ENTRYPOINT ["panemate"]
