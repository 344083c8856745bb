# Aegra serving langgraph.json. For our own server alone, run this image with:
#   tutor serve --host 0.0.0.0 --port 2026
FROM node:26-slim AS page
WORKDIR /web
COPY web .
RUN npm ci --no-audit --no-fund && npm run build

FROM python:3.14-slim
# The embedded models link to OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -r /var/lib/apt/lists/*
WORKDIR /app
COPY . .
COPY --from=page /web/dist web/dist
RUN pip install --no-cache-dir --editable . "aegra-api>=0.11,<0.12" \
    && useradd --create-home tutor \
    && install --directory --owner tutor /data

USER tutor
# Aegra keeps every checkpoint, and the tutor needs only one a turn.
ENV TUTOR_HOME=/data \
    TUTOR_MODEL_CACHE=/data/models \
    AEGRA_CONFIG=langgraph.json \
    AEGRA_CHECKPOINT_DURABILITY=exit
VOLUME /data
EXPOSE 2026
HEALTHCHECK --interval=10s --start-period=60s CMD \
    ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:2026/health')"]
CMD ["uvicorn", "aegra_api.main:app", "--host", "0.0.0.0", "--port", "2026", "--no-access-log"]
