#pragma once

#include "ui/common/theme.h"
#include "ui/session/run.h"
#include "ui/shell/main_window.h"

// What the program's arguments ask for. Reading them needs no QApplication.
struct CommandLine {
    struct Input {
        QString name; // empty for a bare file
        QString path;
    };

    explicit CommandLine(const QStringList &arguments);

    QString error;  // why they cannot be used
    QString answer; // to --help or --version
    QString workspace, script, kernel;
    std::vector<Input> inputs;
    ReadChoices choices;     // for all of them
    RunRequest request;      // without devices, unless they were given
    bool runs = false;       // the expression of --run
    bool runsScript = false; // for a screenshot
    QString screenshot;
    std::optional<MainWindow::Tab> tab;
    std::optional<theme::Appearance> appearance;
};
