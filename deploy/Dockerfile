# From the repository's root:
#   docker build -f deploy/Dockerfile --target slim -t butfor:0.4.0 .
#   docker build -f deploy/Dockerfile --target local -t butfor:0.4.0-local .
# slim runs every service. local adds torch, for a gateway that serves hf/ models.

FROM python:3.11-slim-bookworm AS base
RUN useradd --uid 10001 --user-group --home-dir /cache --no-create-home butfor \
    && install -d -o butfor -g butfor /cache /ledger /runs
ENV PATH=/opt/butfor/bin:$PATH HOME=/cache HF_HUB_DISABLE_TELEMETRY=1 BUTFOR_HOST=0.0.0.0

FROM base AS install-slim
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY butfor butfor
COPY services services
COPY shared shared
RUN python -m venv /opt/butfor
RUN pip install --no-cache-dir --constraint constraints.txt .

FROM install-slim AS install-local
# For torch's much smaller CPU build, set this to PyTorch's CPU package index.
ARG TORCH_INDEX=
RUN if [ -n "$TORCH_INDEX" ]; then \
      pip install --no-cache-dir --constraint constraints.txt --index-url "$TORCH_INDEX" torch; \
    fi
RUN pip install --no-cache-dir --constraint constraints.txt ".[local]"

FROM base AS runtime
USER 10001:10001
WORKDIR /cache
EXPOSE 9400
ENTRYPOINT ["butfor"]
CMD ["--help"]

FROM runtime AS local
COPY --from=install-local /opt/butfor /opt/butfor

FROM runtime AS slim
COPY --from=install-slim /opt/butfor /opt/butfor
