#include <algorithm>
#include <unordered_map>

#include "core/os/errors.hpp"
#include "grabber/genicam/setup.hpp"
#include "grabber/gentl/device.hpp"
#include "grabber/gentl/gentl.hpp"
#include "grabber/gentl/port.hpp"

namespace ringside::grabber {
namespace gentl {
namespace {

/// For a producer that does not say how many it needs.
constexpr std::size_t assumed_least_buffers = 5;

bool may_be_gige(std::string_view transport) {
  return transport != "CXP" && transport != "CL" && transport != "CLHS" && transport != "U3V";
}

class GentlCamera final : public Camera {
 public:
  GentlCamera(const std::string& id, const SourceRequest& request)
      : slot_(find_slot(id, request.producers)), library_(*slot_.library), api_(library_.api()) {
    const frame::GentlSettings& modules = request.profile.gentl;
    set_module("interface", slot_.interface.get(), modules.interface);
    device_ = slot_.open_device(true);
    set_module("device", device_.get(), modules.device);
    remote_ = device_over(library_, slot_.camera_port(device_.get()));
    setup_ = std::make_unique<CameraSetup>(Features(remote_.get(), "the camera"), request);
    stream_ = slot_.open_stream(device_.get());
    set_module("stream", stream_.get(), modules.stream);
    learn_facts(request.profile);
    library_.call(api_.register_event, stream_.get(), new_buffer_event, &event_);
  }
  GentlCamera(const GentlCamera&) = delete;
  GentlCamera& operator=(const GentlCamera&) = delete;

  ~GentlCamera() override {
    if (started_) setup_->stop();
    release_buffers();
    Library::attempt(api_.unregister_event, stream_.get(), new_buffer_event);
  }

  [[nodiscard]] const CameraFacts& facts() const noexcept override { return facts_; }

  void announce(std::byte* buffer) override {
    Handle handle = nullptr;
    library_.call(api_.announce, stream_.get(), buffer, facts_.buffer_bytes, nullptr, &handle);
    remember(buffer, handle);
  }

  std::byte* provide(std::byte* buffer) override {
    try {
      announce(buffer);
      return buffer;
    } catch (const Error&) {
      if (api_.allocate.address == nullptr) throw;
    }
    Handle handle = nullptr;
    library_.call(api_.allocate, stream_.get(), facts_.buffer_bytes, nullptr, &handle);
    std::int32_t type = 0;
    std::size_t size = sizeof(std::byte*);
    library_.call(api_.buffer_info, stream_.get(), handle, buffer_info::base, &type,
                  static_cast<void*>(&buffer), &size);
    remember(buffer, handle);
    return buffer;
  }

  void queue(std::byte* buffer) override {
    const auto found = handles_.find(buffer);
    if (found == handles_.end()) throw failure("the block was not announced to it");
    library_.call(api_.queue, stream_.get(), found->second);
  }

  void start() override {
    started_ = true;
    setup_->features().try_set({"TLParamsLocked", "1"});
    library_.call(api_.start, stream_.get(), 0, without_end);
    acquiring_ = true;
    setup_->start();
  }

  std::optional<FilledBuffer> wait(Duration timeout) override {
    NewBuffer event{};
    std::size_t size = sizeof event;
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
    const Code result = Library::attempt(api_.event_data, event_, &event, &size,
                                         static_cast<std::uint64_t>(milliseconds));
    if (result == code::timeout) return std::nullopt;
    if (result != code::success) throw library_.error(api_.event_data, result);
    return describe(event.buffer);
  }

  void release_buffers() noexcept override {
    if (std::exchange(acquiring_, false) &&
        Library::attempt(api_.stop, stream_.get(), stop_at_once) != code::success) {
      Library::attempt(api_.stop, stream_.get(), 0);
    }
    if (!handles_.empty()) Library::attempt(api_.flush, stream_.get(), discard_all_buffers);
    for (const auto& [memory, handle] : handles_) {
      void* returned = nullptr;
      void* user = nullptr;
      Library::attempt(api_.revoke, stream_.get(), handle, &returned, &user);
    }
    handles_.clear();
    memories_.clear();
  }

  CameraSettings settings() override {
    CameraSettings settings = setup_->settings();
    settings.values.insert(module_values_.begin(), module_values_.end());
    return settings;
  }
  bool set(const frame::Feature& feature) override { return setup_->change(feature); }
  void probe() override { static_cast<void>(setup_->features().get("Width")); }

 private:
  void set_module(const std::string& module, Handle port,
                  const std::vector<frame::Feature>& steps) {
    if (steps.empty()) return;
    const Owned<ArvDevice> described = device_over(library_, port);
    const Features features(described.get(), fmt::format("the frame grabber's {} module", module));
    apply_in_order(features, steps);
    for (const frame::Feature& step : steps) {
      if (const auto value = features.get(step.name)) {
        module_values_[fmt::format("{}.{}", module, step.name)] = *value;
      }
    }
  }

  void learn_facts(const frame::Profile& profile) {
    const Features& features = setup_->features();
    std::optional<ImageLayout> image = image_of(features);
    if (!image) image = profile.image();
    if (!image) {
      throw bad_input(
          "the camera does not say what its images are: give their size and format in a profile, "
          "or with --size and --format");
    }
    const auto stream_says = [this](Query query) {
      return Library::info<std::size_t>(api_.stream_info, stream_.get(), query).value_or(0);
    };
    const bool stream_defines = Library::info<std::uint8_t>(api_.stream_info, stream_.get(),
                                                            stream_info::defines_payload_size)
                                    .value_or(0) != 0;
    auto bytes = static_cast<std::uint64_t>(
        stream_defines ? 0 : features.integer("PayloadSize").value_or(0));
    if (bytes == 0) bytes = stream_says(stream_info::payload_size);
    if (bytes == 0) bytes = image->size() * profile.gentl.frames_per_buffer;
    facts_ = {
        .identity = slot_.identity,
        .image = *image,
        .buffer_bytes = bytes,
        .frames_per_buffer = profile.gentl.frames_per_buffer,
        .least_buffers = std::max(assumed_least_buffers, stream_says(stream_info::least_buffers)),
        .announces_buffers = true,
        .ids_skip_zero = may_be_gige(slot_.identity.transport),
        .answers_probes = features.has("Width"),
        .tick_hz =
            Library::info<std::uint64_t>(api_.device_info, device_.get(), device_info::tick_hz)
                .value_or(0),
        .warnings = setup_->warnings()};
  }

  void remember(std::byte* memory, Handle handle) {
    handles_[memory] = handle;
    memories_[handle] = memory;
  }

  template <class T>
  [[nodiscard]] std::optional<T> about(Handle buffer, Query query) const noexcept {
    return Library::info<T>(api_.buffer_info, stream_.get(), buffer, query);
  }

  [[nodiscard]] std::optional<Duration> time_of(Handle buffer) const {
    if (const auto time = about<std::int64_t>(buffer, buffer_info::nanoseconds))
      return Duration(*time);
    const auto ticks = about<std::uint64_t>(buffer, buffer_info::ticks);
    if (!ticks || facts_.tick_hz == 0) return std::nullopt;
    const std::uint64_t whole = *ticks / facts_.tick_hz * std::nano::den;
    const long double part =
        static_cast<long double>(*ticks % facts_.tick_hz) * std::nano::den / facts_.tick_hz;
    return Duration(static_cast<Duration::rep>(whole + static_cast<std::uint64_t>(part)));
  }

  [[nodiscard]] FilledBuffer describe(Handle buffer) {
    const auto found = memories_.find(buffer);
    FilledBuffer filled{.memory = found != memories_.end() ? found->second : nullptr,
                        .id = about<std::uint64_t>(buffer, buffer_info::frame_id),
                        .time = time_of(buffer)};
    ++delivered_;
    if (!filled.id) {
      // Then the driver's count of frames that found no buffer is all that shows a gap.
      filled.id =
          delivered_ - 1 +
          Library::info<std::uint64_t>(api_.stream_info, stream_.get(), stream_info::underruns)
              .value_or(0);
    }
    // Producers answer 0, or not at all, for what they do not know.
    const auto size_or = [&](Query query, std::size_t otherwise) {
      const std::size_t value = about<std::size_t>(buffer, query).value_or(0);
      return value != 0 ? value : otherwise;
    };
    const ImageLayout& expected = facts_.image;
    std::size_t height =
        size_or(buffer_info::delivered_height, size_or(buffer_info::height, expected.height));
    if (height == std::size_t{expected.height} * facts_.frames_per_buffer) height = expected.height;
    const std::size_t row_bytes = ImageLayout{expected.width, 1, expected.format}.size();
    const std::size_t padding =
        about<std::size_t>(buffer, buffer_info::row_padding)
            .value_or(std::max<std::size_t>(expected.stride, row_bytes) - row_bytes);
    filled.image = padded({static_cast<std::uint32_t>(size_or(buffer_info::width, expected.width)),
                           static_cast<std::uint32_t>(height), expected.format},
                          static_cast<std::uint32_t>(padding), expected);
    filled.offset = size_or(buffer_info::image_offset, 0);
    filled.filled = size_or(buffer_info::size_filled, facts_.buffer_bytes);
    if (about<std::uint8_t>(buffer, buffer_info::larger_than_buffer).value_or(0) != 0) {
      filled.fault = fault_too_large;
    } else if (about<std::uint8_t>(buffer, buffer_info::incomplete).value_or(0) != 0) {
      filled.fault = "reported_by_driver";
    }
    return filled;
  }

  Slot slot_;
  const Library& library_;
  const Api& api_;
  Module device_;
  Owned<ArvDevice> remote_;
  std::unique_ptr<CameraSetup> setup_;
  Module stream_;
  Handle event_ = nullptr;

  CameraFacts facts_;
  std::map<std::string, std::string> module_values_;
  std::unordered_map<std::byte*, Handle> handles_;
  std::unordered_map<Handle, std::byte*> memories_;
  std::uint64_t delivered_ = 0;
  bool started_ = false;
  bool acquiring_ = false;
};

}  // namespace
}  // namespace gentl

std::unique_ptr<Camera> connect_gentl(const std::string& id, const SourceRequest& request) {
  return std::make_unique<gentl::GentlCamera>(id, request);
}

}  // namespace ringside::grabber
