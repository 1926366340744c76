ARG NODE_VERSION=24

# The full image has the compiler that better-sqlite3 needs where it finds no prebuilt binary.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /opt/slipway
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:${NODE_VERSION}-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git gnupg openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
# Corepack starts the pnpm or Yarn that a repository names. It replaces the image's Yarn 1, which refuses later ones' projects.
RUN rm -rf /opt/yarn-* /usr/local/bin/yarn /usr/local/bin/yarnpkg \
  && { command -v corepack || npm install --global corepack; } \
  && corepack enable pnpm yarn
WORKDIR /opt/slipway
COPY --from=build /opt/slipway/node_modules node_modules
COPY --from=build /opt/slipway/dist dist
COPY package.json manifest.yml ./
COPY prompts prompts
RUN ln -s /opt/slipway/dist/slipway.js /usr/local/bin/slipway && install -d -o node -g node -m 700 /data

# Mount slipway.config.yml here.
WORKDIR /etc/slipway
ENV HOST=0.0.0.0 PORT=3000 SLIPWAY_DATA_DIR=/data
USER node
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
# Tests leave orphans behind, and Node as the first process would not reap them.
ENTRYPOINT ["tini", "--", "slipway"]
CMD ["serve"]
