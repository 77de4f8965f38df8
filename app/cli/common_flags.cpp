#include "app/cli/common_flags.hpp"

#include "core/ring/name.hpp"
#include "core/ring/observe/trace.hpp"

namespace ringside::cli {

void declare_ring(Flags& flags, std::string& ring) {
  flags.value("--ring", [&ring](const std::string& name) {
    ring::check_name(name);
    ring = name;
  });
}

void declare_rings(Flags& flags, std::vector<std::string>& rings) {
  rings = {default_ring};
  flags.parsed("--ring", rings, ring::parse_names);
}

void declare_site(Flags& flags, std::optional<site::Site>& site) {
  flags.parsed("--site", site, site::Site::skim);
}

void declare_placement(Flags& flags, os::Placement& placement) {
  flags.count("--cpu", placement.cpu, 0, 1023);
  flags.count("--rt-priority", placement.rt_priority, 1, 99);
}

void declare_reading(Flags& flags, std::string& name, Delivery& delivery, Wait& wait) {
  flags.text("--name", name);
  flags.choice("--delivery", delivery, {Delivery::ordered, Delivery::holding, Delivery::latest});
  flags.choice("--wait", wait, {Wait::spin, Wait::yield, Wait::futex, Wait::adaptive});
}

void ConsumerFlags::declare(Flags& flags) {
  declare_ring(flags, ring);
  declare_reading(flags, options.name, options.delivery, options.wait);
  flags.count("--every", options.every, 1);
  flags.count("--max-lag", options.max_lag, 1);
  flags.text("--after", options.after);
  flags.value("--worker-of", [this](const std::string& group) {
    options.group = group;
    options.on_death = OnDeath::pass_on;  // A retry would come out of order.
  });
  flags.toggle("--follow", follow);
  flags.timeout("--attach-timeout", options.attach_timeout);
  declare_placement(flags, placement);
  flags.text("--trace", trace_file);
}

End ConsumerFlags::for_each_run(Invocation& invocation,
                                const std::function<End(FrameConsumer& frames)>& consume,
                                frame::RunsToRead runs) const {
  runs.ring = ring;
  runs.options = options;
  runs.options.cancel = invocation.stop_token();
  runs.follow = follow;
  runs.on_note = [&invocation](const std::string& sentence) { invocation.note(sentence); };
  if (!runs.on_missed) {
    runs.on_missed = [&](std::uint64_t, const std::string& text) { invocation.alarm(text); };
  }
  std::optional<ring::Trace> trace;
  if (trace_file) trace.emplace(*trace_file);
  os::place_this_thread(placement, options.wait == Wait::spin || options.wait == Wait::yield);
  const End end = frame::read_runs(runs, [&](FrameConsumer& frames) {
    if (trace) trace->follow(frames.ring());
    return consume(frames);
  });
  if (trace) trace->finish();
  return end;
}

}  // namespace ringside::cli
