# Any Debian-like image will do whose `python` is 3.14 and has pip.
ARG BASE=python:3.14-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN python -m venv --without-pip /opt/gamehall \
    && python -m pip --python /opt/gamehall/bin/python install \
        --no-cache-dir --constraint constraints.txt '.[postgres]'

FROM ${BASE}
RUN useradd --uid 10001 --user-group --home-dir /data gamehall \
    && install --directory --owner gamehall --group gamehall --mode 700 /data
COPY --from=build /opt/gamehall /opt/gamehall
ENV PATH=/opt/gamehall/bin:$PATH GAMEHALL_HOST=0.0.0.0 GAMEHALL_PORT=8800 GAMEHALL_DATA=/data
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /data
EXPOSE 8800 4568 8080 8888
# Not urllib, which would ask any proxy that the environment names.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["python", "-c", \
    "import http.client, os; \
    hall = http.client.HTTPConnection('127.0.0.1', int(os.environ['GAMEHALL_PORT'])); \
    hall.request('GET', '/healthz'); \
    raise SystemExit(hall.getresponse().status != 200)"]
# The server handles SIGTERM itself and starts no children, so it needs no init.
ENTRYPOINT ["gamehall"]
CMD ["serve"]
