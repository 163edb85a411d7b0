FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/soiree && /opt/soiree/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
# A new volume takes its owner from this folder.
RUN useradd --uid 10001 --home-dir /data soiree && install -d -o soiree -g soiree -m 700 /data
COPY --from=build /opt/soiree /opt/soiree
ENV PATH=/opt/soiree/bin:$PATH SOIREE_HOME=/data SOIREE_HEALTH_PORT=9464
USER soiree
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['SOIREE_HEALTH_PORT'])); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["soiree"]
CMD ["run"]
