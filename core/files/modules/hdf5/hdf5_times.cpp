#include "core/files/modules/hdf5/hdf5_times.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/timing.hpp"

namespace ringside::files {
namespace {

Hdf5Object entry_of(const Hdf5Object& stack) {
  return stack.at(stack.path.substr(0, stack.path.find('/', 1)));
}

/// 0 for a unit that is not known, as no rate is better than a wrong one.
double hertz_in(const std::string& unit) {
  const std::string name = lower_case(trimmed(unit));
  if (unit == "mHz") return 1e-3;
  if (name == "khz" || name == "kfps") return 1e3;
  if (name == "mhz" || name == "mfps") return 1e6;
  if (name.empty() || name == "hz" || name == "hertz" || name == "fps" || name == "s-1" ||
      name == "s^-1")
    return 1;
  const auto slash = name.find('/');
  return slash == std::string::npos ? 0 : 1 / seconds_in(name.substr(slash + 1)).value_or(INFINITY);
}

double stated_hdf5_rate(const Hdf5Object& stack) {
  const Hdf5Object group = stack.group();
  for (const char* key : {"frame_rate", "framerate", "fps", "rate_hz", "FrameRate"}) {
    for (const Hdf5Object& object : {stack, group, stack.at("/")}) {
      if (const auto rate = object.number(key)) return plausible_rate(*rate);
    }
    if (const auto rate = group.at(key).number())
      return plausible_rate(*rate * hertz_in(group.at(key).text("units")));
  }
  for (const Hdf5Object& time :
       {group.at("frame_time"), entry_of(stack).at("instrument/detector/frame_time")}) {
    const double seconds = time.number().value_or(0) * seconds_in(time.text("units")).value_or(1);
    if (seconds > 0) return plausible_rate(1 / seconds);
  }
  return 0;
}

TimeOfFrame times_in(const Hdf5Column& column, double unit_seconds,
                     const Hdf5Column& nanoseconds = {}) {
  return [=](std::uint64_t index) -> std::optional<Duration> {
    const auto value = column.at(index);
    const long double rest = nanoseconds.at(index).value_or(0);
    if (!value || !timestamp_from(static_cast<double>(*value) * unit_seconds) ||
        !(std::abs(rest) < 1e10))
      return {};
    return Duration(std::llround((*value * std::round(unit_seconds * 1e9)) + rest));
  };
}

/// The driver's stamp is the camera's own, but some drivers leave it in ticks. EPICS's is the
/// host's.
TimeOfFrame area_detector_times(const Hdf5Object& stack, std::uint64_t frames) {
  const auto column = [&](const char* name) { return Hdf5Column::area_detector(stack, name); };
  const auto rate_of = [frames](const TimeOfFrame& time_of) {
    const auto first = time_of(0);
    const auto last = time_of(frames - 1);
    return first && last ? mean_rate(frames, *first, *last) : 0;
  };
  TimeOfFrame driver = times_in(column("NDArrayTimeStamp"), 1);
  TimeOfFrame epics = times_in(column("NDArrayEpicsTSSec"), 1, column("NDArrayEpicsTSnSec"));
  if (rate_of(driver) * 100 < rate_of(epics)) return epics;
  return rate_of(driver) > 0 ? driver : TimeOfFrame();
}

void warn_of_skipped_ids(const Hdf5Object& stack, std::uint64_t frames,
                         const ClipOptions& options) {
  const Hdf5Column ids = Hdf5Column::area_detector(stack, "NDArrayUniqueId");
  const long double span = ids.at(frames - 1).value_or(0) - ids.at(0).value_or(0) + 1;
  if (!(span > static_cast<long double>(frames) && span < max_clip_frames)) return;
  warn(options,
       fmt::format("the ids of {} skip {}, which areaDetector dropped or did not save",
                   stack.name(), counted(static_cast<std::uint64_t>(span) - frames, "frame")));
}

}  // namespace

Hdf5Column::Hdf5Column(const Hdf5Object& object)
    : dataset_(std::make_shared<Hdf5Handle>(object.dataset())) {
  const Hdf5Lengths lengths = lengths_of(dataset_->get());
  if (lengths.size() == 1) size_ = lengths[0];
}

Hdf5Column Hdf5Column::area_detector(const Hdf5Object& stack, const char* name) {
  for (const Hdf5Object& group : {stack.group(), entry_of(stack).at("instrument/detector"),
                                  entry_of(stack).at("instrument")}) {
    if (Hdf5Column column(group.at("NDAttributes").at(name)); column.size() != 0) return column;
  }
  return {};
}

std::optional<long double> Hdf5Column::at(std::uint64_t index) const {
  if (index >= size_) return std::nullopt;
  const hsize_t start = index;
  const hsize_t one = 1;
  const Hdf5Handle stored(H5Dget_space(dataset_->get()));
  const Hdf5Handle single(H5Screate_simple(1, &one, nullptr));
  long double value = 0;
  if (H5Sselect_hyperslab(stored.get(), H5S_SELECT_SET, &start, nullptr, &one, nullptr) < 0 ||
      H5Dread(dataset_->get(), H5T_NATIVE_LDOUBLE, single.get(), stored.get(), H5P_DEFAULT,
              &value) < 0) {
    return std::nullopt;
  }
  return value;
}

TimeOfFrame time_hdf5_stack(const Hdf5Object& stack, std::uint64_t planned, ClipInfo& info,
                            const ClipOptions& options) {
  info.rate_hz = stated_hdf5_rate(stack);
  TimeOfFrame time_of;
  const std::string first_axis = stack.group().text("axes");
  for (const std::string& key :
       std::vector<std::string>{"shot_time", "time", "times", "timestamp", "timestamps",
                                first_axis.substr(0, first_axis.find_first_of(":,"))}) {
    const Hdf5Object times = stack.group().at(key);
    const Hdf5Column column(times);
    const std::optional<double> unit = seconds_in(times.text("units"));
    if (!unit || column.size() < info.frames || column.size() > planned) continue;
    time_of = times_in(column, *unit);
    take_time_base(info, times.text("time_base"));
    break;
  }
  if (!time_of) time_of = area_detector_times(stack, info.frames);
  warn_of_skipped_ids(stack, info.frames, options);
  // A double holds seconds since 1970 no more finely.
  if (time_of) settle_rate(info, time_of, Duration(240));
  return time_of;
}

}  // namespace ringside::files
