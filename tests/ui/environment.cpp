#include <QThreadPool>

#include "tests/ui/support.hpp"

namespace ringside::ui {
namespace {

/// An event loop but no window, and a folder of its own for profiles and settings.
class QtEnvironment : public testing::Environment {
 public:
  void SetUp() override {
    config_ = std::make_unique<test::ScratchFolder>();
    qputenv("XDG_CONFIG_HOME", config_->path().c_str());
    application_ = std::make_unique<QCoreApplication>(count_, words_.data());
  }
  void TearDown() override {
    QThreadPool::globalInstance()->waitForDone();
    application_.reset();
    config_.reset();
  }

 private:
  std::string name_ = "ui_tests";
  std::array<char*, 2> words_{name_.data(), nullptr};
  int count_ = 1;
  std::unique_ptr<test::ScratchFolder> config_;
  std::unique_ptr<QCoreApplication> application_;
};

const testing::Environment* const qt_environment =
    testing::AddGlobalTestEnvironment(new QtEnvironment);

}  // namespace
}  // namespace ringside::ui
