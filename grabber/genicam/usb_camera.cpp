#include <pthread.h>

#include <unordered_map>

#include "core/base/errors.hpp"
#include "core/doctor/camera_links.hpp"
#include "grabber/genicam/aravis.hpp"
#include "grabber/genicam/aravis_camera.hpp"

namespace ringside::grabber {
namespace {

/// Before 0.8.28, Aravis's asynchronous thread spins unless it has more than this to submit.
constexpr std::uint64_t submitted_bytes = std::uint64_t{8} << 20U;
constexpr std::uint64_t most_buffers_against_spinning = 1024;

bool aravis_spins() {
  return std::array{arv_get_major_version(), arv_get_minor_version(), arv_get_micro_version()} <
         std::array{0U, 8U, 28U};
}

class UsbCamera final : public AravisCamera {
 public:
  UsbCamera(Owned<ArvDevice> opened, const SourceRequest& request)
      : AravisCamera(std::move(opened)) {
    const Features features(device(), "the camera");
    const auto text = [&](const char* name) { return features.get(name).value_or(""); };
    CameraFacts& facts = own_facts();
    facts.identity = {request.source, text("DeviceVendorName"), text("DeviceModelName"),
                      text("DeviceSerialNumber"), "USB3Vision"};
    facts.tick_hz = std::nano::den;
    if (const doctor::Finding memory = doctor::check_usb_memory(); !memory.ok) {
      facts.loss_advice = fmt::format("USB {}, so {}", memory.text, memory.remedy);
    }
    set_up(request, {.reads_chunks = true});

    // The synchronous mode has one transfer in flight, too few for a fast camera's large frames.
    const std::uint64_t buffers =
        (submitted_bytes / std::max<std::uint64_t>(facts.buffer_bytes, 1)) + 4;
    const bool asynchronous = !aravis_spins() || buffers <= most_buffers_against_spinning;
    may_spin_ = asynchronous && aravis_spins();
    if (may_spin_) facts.least_buffers = buffers;
    arv_uv_device_set_usb_mode(ARV_UV_DEVICE(device()),
                               asynchronous ? ARV_UV_USB_MODE_ASYNC : ARV_UV_USB_MODE_SYNC);
    stream_ = open_stream(on_stream, this);
  }
  UsbCamera(const UsbCamera&) = delete;
  UsbCamera& operator=(const UsbCamera&) = delete;

  ~UsbCamera() override {
    if (started_) setup().stop();
    release_buffers();
  }

  /// Aravis remembers where to write by the address of the ArvBuffer. A new one in the place of a
  /// freed one would have its frame written over an older frame.
  void announce(std::byte* buffer) override {
    buffers_[buffer].reset(arv_buffer_new(facts().buffer_bytes, buffer));
  }

  void queue(std::byte* buffer) override {
    const auto found = buffers_.find(buffer);
    if (found == buffers_.end()) throw failure("the block was not announced to it");
    arv_stream_push_buffer(stream_.get(), g_object_ref(found->second.get()));
  }

  void start() override {
    started_ = true;
    open_gate();
    setup().start();
  }

  std::optional<FilledBuffer> wait(Duration timeout) override {
    const Owned<ArvBuffer> buffer = pop(stream_.get(), timeout);
    if (!buffer) return std::nullopt;
    FilledBuffer filled = describe(buffer.get(), std::endian::little);
    // An unplugged camera fails every buffer in the queue, although they held no frames.
    if (!filled.fault.empty()) static_cast<void>(read_register(0));
    return filled;
  }

  void release_buffers() noexcept override {
    open_gate();
    stream_.reset();
  }

  CameraHealth probe() override {
    static_cast<void>(read_register(0));
    return setup().health();
  }

 private:
  /// Holds Aravis's thread until it has buffers. Whenever it runs out of them it still spins, so it
  /// must not have the real-time priority of the thread that would give it more.
  static void on_stream(void* data, ArvStreamCallbackType type, ArvBuffer* /*buffer*/) {
    const auto& self = *static_cast<UsbCamera*>(data);
    // Later versions do not spin, and make the stream only when this has returned.
    if (type != ARV_STREAM_CALLBACK_TYPE_INIT || !aravis_spins()) return;
    const sched_param normal{};
    if (self.may_spin_) ::pthread_setschedparam(::pthread_self(), SCHED_OTHER, &normal);
    self.gate_.wait(false);
  }

  void open_gate() noexcept {
    gate_ = true;
    gate_.notify_all();
  }

  bool may_spin_ = false;
  bool started_ = false;
  std::atomic<bool> gate_ = false;
  std::unordered_map<std::byte*, Owned<ArvBuffer>> buffers_;
  Owned<ArvStream> stream_;
};

}  // namespace

std::unique_ptr<Camera> connect_usb(Owned<ArvDevice> device, const SourceRequest& request) {
  return std::make_unique<UsbCamera>(std::move(device), request);
}

}  // namespace ringside::grabber
