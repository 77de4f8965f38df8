#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QPushButton;

namespace ringside::ui {

class Camera;
class Commands;
class ImageView;
class Session;
class TextLine;

/// One camera's picture. Among others, it has a heading that says how the camera is.
class CameraTile : public QWidget {
 public:
  CameraTile(Session& session, Commands& commands, Camera& camera);

  [[nodiscard]] ImageView& view() const { return *view_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void refresh();
  void show_heading();
  void show_welcome();
  void show_stamp();

  Session& session_;
  Camera& camera_;
  ImageView* view_;
  QWidget* heading_;
  QCheckBox* chosen_;
  TextLine* state_;
  QWidget* welcome_;
  QLabel* welcome_title_;
  QPushButton* welcome_start_;
  QLabel* welcome_hint_;
  bool in_front_ = false;
};

}  // namespace ringside::ui
