#include "grabber/genicam/described_device.hpp"

namespace ringside::grabber {
namespace {

struct Described {
  std::string xml;
  Transfer read;
  Transfer write;
  Owned<ArvGc> genicam{};
};

/// A subclass of ArvDevice, laid out as GObject needs.
struct DescribedDevice {
  ArvDevice parent;
  Described* own;
};

Described*& described(gpointer object) { return static_cast<DescribedDevice*>(object)->own; }

gboolean transfer(const Transfer& function, guint64 address, guint32 size, void* data,
                  GError** error) {
  const std::string cause = function(address, {static_cast<std::byte*>(data), size});
  if (cause.empty()) return TRUE;
  g_set_error_literal(error, ARV_DEVICE_ERROR, ARV_DEVICE_ERROR_TRANSFER_ERROR, cause.c_str());
  return FALSE;
}

void init_described_class(gpointer object_class, gpointer /*data*/) {
  auto* device_class = static_cast<ArvDeviceClass*>(object_class);
  device_class->get_genicam = [](ArvDevice* device) { return described(device)->genicam.get(); };
  device_class->get_genicam_xml = [](ArvDevice* device, std::size_t* size) {
    *size = described(device)->xml.size();
    return described(device)->xml.c_str();
  };
  device_class->read_memory = [](ArvDevice* device, guint64 address, guint32 size, void* data,
                                 GError** error) {
    return transfer(described(device)->read, address, size, data, error);
  };
  // Later releases of Aravis make the data const.
  device_class->write_memory = [](ArvDevice* device, guint64 address, guint32 size, auto* data,
                                  GError** error) {
    return transfer(described(device)->write, address, size, const_cast<void*>(data), error);
  };
  // Aravis takes the registers of old descriptions as big-endian, and swaps their bytes back.
  device_class->read_register = [](ArvDevice* device, guint64 address, guint32* value,
                                   GError** error) {
    const gboolean done = transfer(described(device)->read, address, sizeof *value, value, error);
    *value = g_ntohl(*value);
    return done;
  };
  device_class->write_register = [](ArvDevice* device, guint64 address, guint32 value,
                                    GError** error) {
    value = g_htonl(value);
    return transfer(described(device)->write, address, sizeof value, &value, error);
  };
  G_OBJECT_CLASS(object_class)->finalize = [](GObject* object) {
    delete described(object);
    G_OBJECT_CLASS(g_type_class_peek(ARV_TYPE_DEVICE))->finalize(object);
  };
}

}  // namespace

Owned<ArvDevice> described_device(std::string xml, Transfer read, Transfer write) {
  static const GType type = g_type_register_static_simple(
      ARV_TYPE_DEVICE, "RingsideDescribedDevice", sizeof(ArvDeviceClass), init_described_class,
      sizeof(DescribedDevice), nullptr, GTypeFlags{});
  if (xml.empty()) return nullptr;
  Owned<ArvDevice> device(ARV_DEVICE(g_object_new(type, nullptr)));
  Described& own =
      *(described(device.get()) = new Described{std::move(xml), std::move(read), std::move(write)});
  own.genicam.reset(arv_gc_new(device.get(), own.xml.data(), own.xml.size()));
  return own.genicam ? std::move(device) : nullptr;
}

}  // namespace ringside::grabber
