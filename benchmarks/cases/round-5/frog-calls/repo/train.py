import torch
import torch.nn.functional as F
from torch import nn

PITCH_HZ = torch.tensor([500.0, 750.0, 1100.0, 1600.0, 2300.0])
ARCHIVE_RATE, RECORDER_RATE, MODEL_RATE = 16000, 24000, 8000


def record(count, rate):
    species = torch.randint(len(PITCH_HZ), (count,))
    t = torch.arange(rate // 10) / rate
    pitch = PITCH_HZ[species, None] * (1 + 0.04 * torch.randn(count, 1))
    pulse = 0.6 + 0.4 * torch.sin(2 * torch.pi * (30 * t + torch.rand(count, 1)))
    call = pulse * torch.sin(2 * torch.pi * pitch * t)
    return call + 0.2 * torch.randn_like(call), species


def load(clips, source_rate, rate=12000):
    length = clips.shape[1] * rate // source_rate
    audio = F.interpolate(clips[:, None], size=length, mode="area")[:, 0]
    return audio / audio.abs().amax(1, keepdim=True)


def spectrum(audio):
    frames = torch.stft(audio, 128, 64, window=torch.hann_window(128), return_complex=True)
    return frames.abs().mean(-1).log1p()


@torch.no_grad()
def identify(model, clips, clip_rate):
    audio = load(clips, clip_rate)
    return model(spectrum(audio)).argmax(1)


def main():
    torch.manual_seed(0)
    clips, species = record(1000, ARCHIVE_RATE)
    x = spectrum(load(clips, ARCHIVE_RATE, MODEL_RATE))
    model = nn.Sequential(nn.Linear(65, 32), nn.ReLU(), nn.Linear(32, len(PITCH_HZ)))
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
    for epoch in range(1, 11):
        model.train()
        for rows in torch.randperm(800).split(50):
            loss = F.cross_entropy(model(x[rows]), species[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            accuracy = (model(x[800:]).argmax(1) == species[800:]).float().mean()
        print(f"epoch {epoch}  loss {loss.item():.4f}  val_accuracy {accuracy:.3f}")
    field, truth = record(300, RECORDER_RATE)
    print(f"field_accuracy {(identify(model, field, RECORDER_RATE) == truth).float().mean():.3f}")


if __name__ == "__main__":
    main()
