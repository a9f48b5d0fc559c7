"""Videos whose frames carry their number and whose sound beeps each second, and reading them."""

import subprocess
import wave
from fractions import Fraction
from xml.sax.saxutils import escape

import av
import imageio_ffmpeg
import numpy as np

WIDTH, HEIGHT, BITS = 192, 108, 12
RATE = 48_000
HUM, BEEP, BEEP_SECONDS = 220, 2000, 0.1
X264 = "-c:v libx264 -preset veryfast -g 30 -sc_threshold 0 -bf 3 -x264-params b-adapt=0"
X265 = "-c:v libx265 -preset ultrafast -g 30 -x265-params log-level=none:scenecut=0"
VP9 = "-c:v libvpx-vp9 -g 30 -cpu-used 5 -crf 20 -b:v 0"
AV1 = "-c:v libsvtav1 -g 30 -preset 12"
AAC = "-c:a aac"


def ffmpeg(*arguments, given=None, level="error"):
    """Run the FFmpeg program, a build apart from the product's. Strings are split at spaces."""
    words = [w for each in arguments for w in (each.split() if isinstance(each, str) else [each])]
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", level, "-y", *words]
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done


def make_video(path, seconds=12, options=X264, *, fps=25, first=0, sound="-c:a aac", rate=RATE):
    """The top third shows the number in binary, from `first`; below it a texture drifts."""
    count = round(seconds * Fraction(fps))
    across, down = np.meshgrid(np.arange(WIDTH + count), np.arange(HEIGHT))
    texture = (128 + 60 * np.sin(across / 7) * np.cos(down / 5 + across / 31)).astype(np.uint8)
    frames = np.stack([texture[:, number : number + WIDTH] for number in range(count)])
    bits = (first + np.arange(count))[:, None] >> np.arange(BITS) & 1
    frames[:, : HEIGHT // 3] = np.repeat(bits * 255, WIDTH // BITS, axis=1)[:, None]
    inputs = [f"-f rawvideo -pix_fmt gray -s {WIDTH}x{HEIGHT} -r {fps} -i -"]
    if sound:
        inputs += ["-i", _write_sound(path.with_name(f"{path.name}.wav"), seconds, rate), sound]
        inputs += ["-aac_coder fast"] * ("aac" in sound)
    ffmpeg(*inputs, "-pix_fmt yuv420p -color_range tv", options, path, given=frames.tobytes())
    path.with_name(f"{path.name}.wav").unlink(missing_ok=True)
    return path


def _write_sound(path, seconds, rate):
    time = np.arange(rate) / rate
    swell = np.clip(np.minimum(time, BEEP_SECONDS - time) / 0.004, 0, 1)
    beeps = np.sin(swell * np.pi / 2) ** 2 * np.sin(2 * np.pi * BEEP * time)
    signal = 0.3 * np.sin(2 * np.pi * HUM * time) + 0.4 * beeps
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        second = np.repeat(signal * 32767, 2).astype("<i2")
        file.writeframes(np.resize(second, 2 * round(seconds * rate)).tobytes())
    return path


def number_in(gray):
    height, width = gray.shape
    columns = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    return int((gray[height // 6, columns] > 128) @ (1 << np.arange(BITS)))


def frames_of(path):
    """Each frame's time and brightness."""
    with av.open(str(path)) as file:
        return [(frame.time, frame.to_ndarray(format="gray")) for frame in file.decode(video=0)]


def numbers_of(path):
    return [number_in(gray) for _, gray in frames_of(path)]


def expected_numbers(spans, fps=25):
    return [n for start, end in spans for n in range(round(start * fps), round(end * fps))]


def sound_of(path):
    """The first channel from time zero, played straight through as a sound card would."""
    raw = ffmpeg("-i", path, f"-af pan=mono|c0=c0 -ar {RATE} -f f32le -").stdout
    with av.open(str(path)) as file:
        start = next(file.decode(audio=0)).time
    return np.concatenate([np.zeros(max(round(start * RATE), 0)), np.frombuffer(raw, "<f4")])


def beeps_in(sound):
    """When each beep starts."""
    period = RATE // HUM
    sums = np.cumsum(
        sound * np.resize(np.exp(2j * np.pi * BEEP * np.arange(RATE) / RATE), len(sound))
    )
    loud = np.abs(sums[period:] - sums[:-period]) / period > 0.08
    times = (np.flatnonzero(loud) + period / 2) / RATE
    return times[np.diff(times, prepend=-1) > 0.05]


def loudest_click(sound):
    """The peak of what lies above 6 kHz, where the hum and the beeps have nothing."""
    size = 1 << len(sound).bit_length()
    spectrum = np.fft.rfft(sound, size)
    spectrum *= np.clip((np.fft.rfftfreq(size, 1 / RATE) - 4000) / 2000, 0, 1)
    return np.abs(np.fft.irfft(spectrum)).max()


def worst_lag(path, fps=25):
    """The most seconds by which a beep misses the frame that it belongs to."""
    frames = [(time, number_in(gray)) for time, gray in frames_of(path)]
    due = [
        time - (number / fps - round(number / fps))
        for time, number in frames
        if number == round(round(number / fps) * fps)
    ]
    heard = beeps_in(sound_of(path))
    return max(np.abs(heard - time).min() for time in due)


def assert_decodes(path):
    assert ffmpeg("-err_detect explode -i", path, "-f null -", level="warning").stderr == b""


def stream_of(path):
    with av.open(str(path)) as file:
        context = file.streams.video[0].codec_context
        return context.codec.canonical_name, context.width, context.height


def chapters_of(path):
    with av.open(str(path)) as file:
        return [
            (round(float(each["start"] * each["time_base"]), 3), each["metadata"]["title"])
            for each in file.chapters()
        ]


def ssim(path, source, spans, fps=25):
    """Of each frame's brightness against the source's, by FFmpeg."""
    kept = "+".join(f"between(n,{round(a * fps)},{round(b * fps) - 1})" for a, b in spans)
    renumber = "settb=1,setpts=N"
    graph = f"[0]{renumber}[a];[1]select='{kept}',{renumber}[b];[a][b]ssim=f=-"
    lines = ffmpeg("-i", path, "-i", source, "-lavfi", graph, "-an -f null -").stdout.splitlines()
    return [float(line.split()[1].removeprefix(b"Y:")) for line in lines]


def write_comments(path, comments):
    """bilibili XML of (time, text) or (time, text, colour), each from a sender of its own."""
    lines = [
        f'<d p="{time},1,25,{(*colour, 0xFFFFFF)[0]},0,0,u{n},{n}">{escape(text)}</d>'
        for n, (time, text, *colour) in enumerate(comments)
    ]
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?><i>{"".join(lines)}</i>', "utf-8")
    return path
