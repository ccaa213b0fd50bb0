FROM python:3.11-slim

RUN useradd --create-home --uid 1000 app
USER 1000
WORKDIR /home/app

ENV PATH=/home/app/venv/bin:$PATH
ENV NGRAM_HOME=/home/app/data
ENV NGRAM_HOST=0.0.0.0

COPY --chown=1000 . source
RUN python3 -m venv venv && pip install --quiet --no-cache-dir "./source[voices]"
RUN ngram-chat models --build && mkdir -m 700 data/models

EXPOSE 8000
HEALTHCHECK CMD python3 -c "import os, urllib.request as r; r.urlopen('http://127.0.0.1:%s/healthz' % os.getenv('PORT', 8000))"
CMD ["ngram-chat", "serve"]
