#include "core/doctor/camera_links.hpp"

#include <fmt/format.h>
#include <net/if_arp.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/base/units.hpp"
#include "core/doctor/judge.hpp"
#include "core/doctor/kernel_files.hpp"

namespace ringside::doctor {
namespace {

/// A quarter of a second of gigabit Ethernet.
constexpr std::uint64_t ample_socket_bytes = std::uint64_t{32} << 20U;
constexpr std::uint64_t jumbo_mtu = 8000;
constexpr std::uint64_t ample_usb_mebibytes = 256;

Finding check_mtu(const std::filesystem::path& root) {
  std::map<std::string, std::uint64_t> wired;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(root / "sys/class/net", ignored)) {
    const std::filesystem::path& port = entry.path();
    if (kernel_number(port / "type") == ARPHRD_ETHER && exists(port / "device", ignored) &&
        !exists(port / "wireless", ignored)) {
      wired[printable(port.filename().native())] = kernel_number(port / "mtu").value_or(0);
    }
  }
  if (wired.empty()) return {.name = "network MTU", .text = "there is no wired network port"};
  std::vector<std::string> each;
  each.reserve(wired.size());
  for (const auto& [name, mtu] : wired) each.push_back(fmt::format("{} has {}", name, mtu));
  // Which port has the camera is not known, and the one to the site's network is rightly small.
  const bool jumbo =
      std::ranges::any_of(wired, [](const auto& port) { return port.second >= jumbo_mtu; });
  return judge("network MTU", jumbo, fmt::to_string(fmt::join(each, ", ")),
               "a GigE Vision camera costs less CPU with jumbo frames: `ip link set PORT mtu "
               "9000` on its port");
}

}  // namespace

Finding check_socket_buffers(const std::filesystem::path& root) {
  const auto most = kernel_number(root / "proc/sys/net/core/rmem_max");
  if (!most) return {.name = "socket buffers", .text = "their limit cannot be seen from here"};
  return judge("socket buffers", *most >= ample_socket_bytes,
               "a socket may hold " + format_size(*most),
               "a GigE Vision camera can lose packets: `sysctl -w net.core.rmem_max=67108864`");
}

Finding check_usb_memory(const std::filesystem::path& root) {
  const auto limit = kernel_number(root / "sys/module/usbcore/parameters/usbfs_memory_mb");
  if (!limit) return {.name = "USB memory", .text = "this kernel has no USB"};
  const bool ample = *limit == 0 || *limit >= ample_usb_mebibytes;
  return judge(
      "USB memory", ample,
      *limit == 0 ? "transfers have no limit" : fmt::format("transfers may take {} MiB", *limit),
      "a USB3 Vision camera can lose frames: `echo 1000 > "
      "/sys/module/usbcore/parameters/usbfs_memory_mb`");
}

std::optional<Finding> check_usb_cameras(const std::filesystem::path& root) {
  const std::filesystem::path devices = root / "sys/bus/usb/devices";
  std::set<std::string> cameras;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(devices, ignored)) {
    if (kernel_word(entry.path() / "bInterfaceClass") == "ef" &&
        kernel_word(entry.path() / "bInterfaceSubClass") == "05") {
      // The interface "2-1:1.0" belongs to the device "2-1".
      cameras.insert(split(entry.path().filename().native(), ':').front());
    }
  }
  if (cameras.empty()) return std::nullopt;
  for (const std::string& camera : cameras) {
    const std::filesystem::path device = devices / camera;
    const std::string node =
        fmt::format("dev/bus/usb/{:03}/{:03}", kernel_number(device / "busnum").value_or(0),
                    kernel_number(device / "devnum").value_or(0));
    if (::access((root / node).c_str(), R_OK | W_OK) == 0) continue;
    return judge("USB cameras", false,
                 fmt::format("this user may not open the USB camera at /{}", node),
                 fmt::format("add the udev rule `SUBSYSTEM==\"usb\", ATTRS{{idVendor}}==\"{}\", "
                             "MODE=\"0666\"` to /etc/udev/rules.d/70-camera.rules, and plug it in "
                             "again",
                             kernel_word(device / "idVendor")));
  }
  return Finding{.name = "USB cameras",
                 .text = counted(cameras.size(), "camera") + " can be opened"};
}

std::vector<Finding> check_camera_links(const std::filesystem::path& root) {
  std::vector findings{check_socket_buffers(root), check_mtu(root), check_usb_memory(root)};
  if (auto cameras = check_usb_cameras(root)) findings.push_back(std::move(*cameras));
  return findings;
}

}  // namespace ringside::doctor
