#include "core/files/modules/hdf5/hdf5_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/frame_names.hpp"
#include "core/files/read/header_text.hpp"

namespace ringside::files {
namespace {

struct StackCandidate {
  Hdf5Object object;
  Hdf5Lengths lengths;
};

/// Throws for a broken link.
std::optional<StackCandidate> as_candidate(const Hdf5Object& object) {
  const Hdf5Object found = object.resolved();
  const Hdf5Handle dataset = found.dataset();
  if (!dataset) return std::nullopt;
  const H5T_class_t kind = H5Tget_class(Hdf5Handle(H5Dget_type(dataset.get())).get());
  StackCandidate candidate{.object = object, .lengths = lengths_of(dataset.get())};
  if (candidate.lengths.size() < 2 ||
      (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) ||
      found.text("CLASS") == "PALETTE" || found.text("MATLAB_class") == "char") {
    return std::nullopt;
  }
  return candidate;
}

/// "/entry/data/data_" for a part such as "/entry/data/data_000001"; else nothing.
std::string series_of(const Hdf5Object& object) {
  constexpr std::size_t fewest_digits = 4;
  std::string stem = object.path.substr(0, object.path.find_last_not_of("0123456789") + 1);
  const bool is_part = object.path.size() >= stem.size() + fewest_digits &&
                       (stem.ends_with("/data_") || object.link_type() == H5L_TYPE_EXTERNAL);
  return is_part ? stem : "";
}

std::vector<Hdf5Object> with_its_parts(const Hdf5Object& stack, const ClipOptions& options) {
  const std::string series = series_of(stack);
  if (series.empty()) return {stack};
  std::vector<std::string> names;
  H5Literate_by_name(
      stack.file->handle.get(), stack.group().path.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr,
      [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
        static_cast<std::vector<std::string>*>(found)->emplace_back(name);
        return 0;
      },
      &names, H5P_DEFAULT);
  std::multimap<std::uint64_t, Hdf5Object> numbered;
  for (const std::string& name : names) {
    const Hdf5Object part = stack.group().at(name);
    if (series_of(part) == series)
      numbered.emplace(count_in(part.path.substr(series.size())).value_or(0), part);
  }
  if (numbered.empty()) return {stack};
  if (numbered.rbegin()->first - numbered.begin()->first + 1 != numbered.size()) {
    warn(options, fmt::format("the numbers of {} and its like have gaps: frames may be missing",
                              stack.name()));
  }
  std::vector<Hdf5Object> parts;
  for (const auto& [number, part] : numbered) parts.push_back(part);
  return parts;
}

/// Each object once, however many links lead to it, and each link to another file.
std::vector<std::string> all_paths(hid_t file) {
  std::vector<std::string> paths;
  const auto keep = [](hid_t, const char* path, const auto* /*info*/, void* found) -> herr_t {
    static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    return 0;
  };
  H5Ovisit2(file, H5_INDEX_NAME, H5_ITER_INC, keep, &paths, H5O_INFO_BASIC);
  H5Lvisit(
      file, H5_INDEX_NAME, H5_ITER_INC,
      [](hid_t, const char* path, const H5L_info_t* link, void* found) -> herr_t {
        if (link->type == H5L_TYPE_EXTERNAL)
          static_cast<std::vector<std::string>*>(found)->emplace_back(path);
        return 0;
      },
      &paths);
  return paths;
}

/// Follows "default" from group to group, and then "signal". Throws for a broken link.
std::optional<StackCandidate> nexus_signal(Hdf5Object group) {
  for (int depth = 0; depth < 8; ++depth) {
    const Hdf5Object found = group.resolved();
    if (const std::string signal = found.text("signal"); !signal.empty())
      return as_candidate(group.at(signal));
    const std::string next = found.text("default");
    if (next.empty()) break;
    group = group.at(next);
  }
  return std::nullopt;
}

/// Keeps those that pass, unless none does.
template <class Test>
void prefer(std::vector<StackCandidate>& candidates, Test test) {
  if (std::ranges::any_of(candidates, test)) std::erase_if(candidates, std::not_fn(test));
}

std::string list_of(const std::vector<StackCandidate>& candidates) {
  constexpr std::size_t most = 20;
  std::vector<std::string> items;
  for (const StackCandidate& candidate :
       std::span(candidates).first(std::min(most, candidates.size()))) {
    items.push_back(fmt::format("{} ({})", in_quotes(candidate.object.path),
                                fmt::join(candidate.lengths, "x")));
  }
  if (candidates.size() > most) items.push_back(fmt::format("{} more", candidates.size() - most));
  return fmt::format("{}", fmt::join(items, ", "));
}

/// All that a file holds which could be its frames.
struct Hdf5Survey {
  explicit Hdf5Survey(const Hdf5Object& root) {
    std::set<std::string> seen_series;
    for (const std::string& path : all_paths(root.file->handle.get())) {
      const Hdf5Object object = root.at(path);
      if (const std::string series = series_of(object);
          !series.empty() && !seen_series.insert(series).second)
        continue;
      try {
        take(object);
      } catch (const Error& error) {
        if (!broken) broken = error;
      }
    }
  }

  void take(const Hdf5Object& object) {
    if (const auto candidate = as_candidate(object)) {
      candidates.push_back(*candidate);
      // Older NeXus marks the dataset, not its group.
      if (object.number("signal") == 1) signals.emplace(object.path, *candidate);
    } else if (const auto signal = nexus_signal(object)) {
      signals.emplace(signal->object.path, *signal);
    }
  }

  std::vector<StackCandidate> candidates;
  std::map<std::string, StackCandidate> signals;
  std::optional<Error> broken;  ///< The first link that leads nowhere.
};

bool is_calibration(const StackCandidate& candidate) {
  return names_calibration(candidate.object.path);
}

}  // namespace

std::vector<Hdf5Object> choose_stack(const Hdf5Object& root, const ClipOptions& options) {
  const Hdf5Object wanted = root.at(options.dataset);
  if (as_candidate(wanted)) return {wanted};
  if (const auto signal = nexus_signal(wanted)) return with_its_parts(signal->object, options);

  const std::string& name = root.file->name;
  const Hdf5Survey survey(root);
  std::vector<StackCandidate> left = survey.candidates;
  if (!survey.signals.empty()) left.clear();
  for (const auto& [path, signal] : survey.signals) left.push_back(signal);
  if (left.empty())
    throw survey.broken.value_or(
        bad_input("{} holds no array of images: choose another file", name));
  if (!options.dataset.empty()) {
    throw bad_input("{} has no images at {}: give --dataset one of {}", name,
                    in_quotes(options.dataset), list_of(survey.candidates));
  }
  prefer(left, std::not_fn(is_calibration));
  prefer(left, [](const StackCandidate& each) {
    return each.object.text("interpretation") != "spectrum";
  });
  prefer(left, [](const StackCandidate& each) { return each.lengths.size() > 2; });
  // What is left of a master without its data is a mask, a flat field or a table.
  if (survey.broken && (left[0].lengths.size() == 2 || is_calibration(left[0])))
    throw Error(*survey.broken);
  if (left.size() > 1) {
    throw bad_input("{} holds several stacks: give --dataset one of {}", name,
                    list_of(survey.candidates));
  }
  if (survey.broken)
    warn(options, fmt::format("{} is replayed, but {}", in_quotes(left[0].object.path),
                              survey.broken->what()));
  return with_its_parts(left[0].object, options);
}

}  // namespace ringside::files
