# The page and the watcher, for the compose file's profile `watch`.
# It is the full image, as OpenTimelineIO has to be compiled.
FROM python:3.14
RUN apt-get update && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[web]"
# A new volume takes these permissions, and so serves whichever user the compose file names.
RUN mkdir --mode 1777 /state
ENV HOME=/state GAONENG_HOME=/state/gaoneng
ENTRYPOINT ["gaoneng"]
