#pragma once

class QString;
class QWidget;

// None of them is modal: the window goes on showing the run, and every control still works.
namespace ringside::ui {

class Camera;
class Session;

/// Starts from the chosen profile, and from what the running camera has now.
void open_profile_editor(Session& session, Camera& camera, QWidget* parent);
/// Every feature of a running camera, to search, change and save.
void open_features(Session& session, Camera& camera, QWidget* parent);
void open_units_dialog(Camera& camera, QWidget* parent);
void open_new_camera(Session& session, QWidget* parent);
void open_site_dialog(Session& session, QWidget* parent, bool saving);
void open_alarm_list(Session& session, QWidget* parent);
/// Lists the shortcuts of `window`'s actions.
void open_key_list(QWidget* window);
void open_manual(QWidget* window);

}  // namespace ringside::ui
