# lazy-runner: where agents run, and the base of a project's Dockerfile.lazy.
# Each ARG can be set under [docker.build_args] in lazy.toml.

# Debian, with Node 22.19 or later and npm.
ARG BASE_IMAGE=docker.io/library/node:22-bookworm-slim
FROM ${BASE_IMAGE}

# "false" turns off every download below. The base image must then bring git.
ARG DOWNLOADS=true

ARG INSTALL_TOOLS=true
RUN if [ "$DOWNLOADS" = true ] && [ "$INSTALL_TOOLS" = true ]; then \
      apt-get update && \
      DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        build-essential ca-certificates curl fd-find git git-lfs jq less openssh-client patch \
        pkg-config procps python3 python3-pip python3-venv ripgrep unzip xz-utils && \
      rm -rf /var/lib/apt/lists/*; \
    fi

# The agents, at the versions that lazy was tested with. "none" leaves one out.
ARG CLAUDE_CODE_VERSION=2.1.358
RUN if [ "$DOWNLOADS" = true ] && [ "$CLAUDE_CODE_VERSION" != none ]; then \
      npm install --global --cache /tmp/npm "@anthropic-ai/claude-code@$CLAUDE_CODE_VERSION" && \
      rm -rf /tmp/npm && claude --version; \
    fi

ARG CODEX_VERSION=0.177.3
RUN if [ "$DOWNLOADS" = true ] && [ "$CODEX_VERSION" != none ]; then \
      npm install --global --cache /tmp/npm "@openai/codex@$CODEX_VERSION" && \
      rm -rf /tmp/npm && codex --version; \
    fi

ARG PI_VERSION=1.10.0
RUN if [ "$DOWNLOADS" = true ] && [ "$PI_VERSION" != none ]; then \
      npm install --global --cache /tmp/npm "@earendil-works/pi-coding-agent@$PI_VERSION" && \
      rm -rf /tmp/npm; \
    fi

# Cursor's installer takes no version and writes under HOME, so it gets one that all can read.
# It comes from a host of its own, which must not be able to stop users of the other agents.
# lazy sets REQUIRE_CURSOR when it renews an image that has Cursor, so as not to lose it.
ARG INSTALL_CURSOR=true
ARG REQUIRE_CURSOR=false
RUN if [ "$DOWNLOADS" = true ] && [ "$INSTALL_CURSOR" = true ]; then \
      { mkdir -p /opt/cursor && \
        curl --fail --silent --show-error --location --connect-timeout 20 \
          --output /opt/cursor/install https://cursor.com/install && \
        HOME=/opt/cursor bash /opt/cursor/install && \
        chmod -R a+rX /opt/cursor && \
        test -x /opt/cursor/.local/bin/agent && \
        ln -s /opt/cursor/.local/bin/agent /usr/local/bin/agent; \
      } || { echo "Cursor's CLI could not be installed. INSTALL_CURSOR=false does without it." && \
        [ "$REQUIRE_CURSOR" != true ]; }; \
    fi

# Docker Desktop shows mounted files as root's, and git would refuse to work in them.
RUN node --version && git config --system --add safe.directory '*'

ENV LANG=C.UTF-8
