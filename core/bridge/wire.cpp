#include "core/bridge/wire.hpp"

#include <unistd.h>

#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "core/base/errors.hpp"
#include "core/base/json_object.hpp"
#include "core/base/text.hpp"
#include "core/status/status_record.hpp"
#include "ringside/frame.hpp"

namespace ringside::bridge::wire {
namespace {

constexpr auto more_follows = zmq::send_flags::sndmore | zmq::send_flags::dontwait;

Error malformed(std::string_view what) {
  return failure("a message is malformed ({}): check that both ends are Ringside's bridge", what);
}

const nlohmann::json& value_at(const nlohmann::json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw malformed(fmt::format("it has no `{}`", key));
  return *found;
}

std::uint64_t as_count(const nlohmann::json& value, const char* key) {
  if (!value.is_number_unsigned()) throw malformed(fmt::format("`{}` is not a count", key));
  const auto count = value.get<std::uint64_t>();
  if (count > largest_count) throw malformed("a count is impossibly large");
  return count;
}

std::uint32_t header_seal(const FrameHeader& header) noexcept {
  return checksum(std::as_bytes(std::span(&header, 1)).first(offsetof(FrameHeader, seal)));
}

bool send_title(zmq::socket_t& socket, std::string_view peer, std::string_view verb) {
  if (!peer.empty() && !socket.send(zmq::buffer(peer), more_follows)) return false;
  const std::string title = std::string(prefix).append(verb);
  return socket.send(zmq::buffer(title), more_follows).has_value();
}

}  // namespace

std::string_view Message::verb() const {
  const std::string_view title = parts.empty() ? "" : parts.front().to_string_view();
  if (!title.starts_with(prefix)) throw malformed("it has no title");
  return title.substr(prefix.size());
}

bool Message::is_foreign() const {
  const std::string_view title = parts.empty() ? "" : parts.front().to_string_view();
  return title.starts_with(family) && !title.starts_with(prefix);
}

nlohmann::json Message::body(bool with_payload) const {
  if (parts.size() != (with_payload ? 3 : 2)) {
    throw malformed(fmt::format("it does not have {} parts", with_payload ? "three" : "two"));
  }
  std::optional<nlohmann::json> object = parse_object(parts[1].to_string_view());
  if (!object) throw malformed("its body is not a JSON object");
  return *std::move(object);
}

FrameHeader Message::header() const {
  FrameHeader header{};
  if (parts.size() != 3 || parts[1].size() != sizeof header) throw malformed("it is no frame");
  std::memcpy(&header, parts[1].data(), sizeof header);
  if (header.seal != header_seal(header)) throw malformed("its header fails its checksum");
  return header;
}

std::span<const std::byte> Message::payload() const {
  return {parts[2].data<std::byte>(), parts[2].size()};
}

std::optional<Message> receive(zmq::socket_t& socket, bool routed) {
  constexpr std::size_t one_too_many = 4;
  Message message;
  message.parts.reserve(one_too_many);
  for (bool more = true; more;) {
    zmq::message_t part;
    if (!socket.recv(part, zmq::recv_flags::dontwait)) return {};
    more = part.more();
    if (std::exchange(routed, false)) {
      message.peer = part.to_string();
    } else if (message.parts.size() < one_too_many) {
      message.parts.push_back(std::move(part));
    }
  }
  return message;
}

void send(zmq::socket_t& socket, std::string_view peer, std::string_view verb,
          const nlohmann::json& body, std::optional<std::span<const std::byte>> payload) {
  const std::string text = status::record_text(body);
  if (!send_title(socket, peer, verb)) return;
  socket.send(zmq::buffer(text), payload ? more_follows : zmq::send_flags::dontwait);
  if (payload) {
    socket.send(zmq::const_buffer(payload->data(), payload->size()), zmq::send_flags::dontwait);
  }
}

void send_frame(zmq::socket_t& socket, std::string_view peer, FrameHeader header,
                zmq::message_t payload) {
  header.seal = header_seal(header);
  if (!send_title(socket, peer, "frame")) return;
  socket.send(zmq::const_buffer(&header, sizeof header), more_follows);
  socket.send(payload, zmq::send_flags::dontwait);
}

void await(std::vector<zmq::pollitem_t> items, std::chrono::milliseconds timeout) {
  // The C call, because a signal is no error here.
  ::zmq_poll(items.data(), static_cast<int>(items.size()), timeout.count());
}

void detect_dead_links(zmq::socket_t& socket) {
  // By TCP and not by ZeroMQ's heartbeats, which would queue behind a large frame.
  socket.set(zmq::sockopt::tcp_maxrt, 3000);
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, 2);
  socket.set(zmq::sockopt::tcp_keepalive_intvl, 1);
}

std::uint64_t count_at(const nlohmann::json& object, const char* key) {
  return as_count(value_at(object, key), key);
}

std::string text_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = value_at(object, key);
  if (!value.is_string()) throw malformed(fmt::format("`{}` is not text", key));
  return value.get<std::string>();
}

bool flag_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = value_at(object, key);
  if (!value.is_boolean()) throw malformed(fmt::format("`{}` is not true or false", key));
  return value.get<bool>();
}

Drops drops_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& list = value_at(object, key);
  if (!list.is_array() || list.size() != Drops::max_causes) {
    throw malformed(fmt::format("`{}` is not {} counts", key, Drops::max_causes));
  }
  Drops drops;
  for (std::size_t cause = 0; cause < Drops::max_causes; ++cause) {
    drops.by_cause[cause] = as_count(list[cause], key);
  }
  return drops;
}

std::int64_t utc_at(const nlohmann::json& object, const char* key) {
  return as_utc(value_at(object, key), key);
}

std::int64_t as_utc(const nlohmann::json& value, const char* key) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  std::int64_t utc = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), utc);
  if (error != std::errc{} || *end != '\0') throw malformed(fmt::format("`{}` is no time", key));
  return utc;
}

std::string run_name(std::uint64_t run_id) { return fmt::format("{:016x}", run_id); }

std::string random_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return valid_utf8(name.data());
}

}  // namespace ringside::bridge::wire
