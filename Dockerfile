# The full image has the C compiler that gunicorn's HTTP parser may need.
FROM python:3.15 AS build
RUN python -m venv /opt/sergeant
WORKDIR /src
COPY requirements.txt .
RUN /opt/sergeant/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/sergeant/bin/pip install --no-cache-dir --no-deps .

FROM python:3.15-slim
# Redis is for `sergeant serve`, so that the image also runs alone.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10358 sergeant \
    && install --directory --owner sergeant --mode 700 /data
COPY --from=build /opt/sergeant /opt/sergeant
ENV PATH=/opt/sergeant/bin:$PATH SERGEANT_HOST=0.0.0.0 SERGEANT_DATA_DIR=/data
USER 10358
WORKDIR /home/sergeant
# Compiles the AI now, so that a new container starts quickly.
RUN python -c "import sergeant.ai; sergeant.ai.warm_up()"
VOLUME /data
EXPOSE 8358
ENTRYPOINT ["tini", "--", "sergeant"]
CMD ["serve"]
