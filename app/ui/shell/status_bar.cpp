#include "ui/shell/status_bar.h"

#include "ui/common/parts.h"

#include <QProgressBar>

namespace
{

constexpr int progressSteps = 1000;

QString gpuLine(const ga_device_list &list)
{
    QStringList names;
    for (size_t i = 0; i < list.count; i++) {
        const ga_device &device = *list.devices[i];
        if (device.is_gpu)
            names << device.name + (device.host[0] ? " on " + QString(device.host) : "");
    }
    return names.isEmpty() ? list.no_gpu_reason : names.join(", ");
}

} // namespace

StatusBar::StatusBar(Workbench &bench)
{
    auto *progress = new QProgressBar;
    progress->setFixedSize(180, 10);
    progress->setTextVisible(false);
    auto *activity = new Label;
    activity->setObjectName("activity");
    activity->elide();
    auto *gpu = new Label("Looking for devices…", Label::Faint);
    gpu->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    gpu->elide();

    setSizeGripEnabled(false);
    setContentsMargins(12, 0, 12, 2);
    addPermanentWidget(progress);
    addPermanentWidget(activity, 2);
    addPermanentWidget(gpu, 3);
    progress->hide();

    const Engine *engine = &bench.engine();
    connect(engine, &Engine::progressed, this, [=](const QString &stage, double fraction) {
        activity->setText(stage);
        progress->setMaximum(fraction < 0 ? 0 : progressSteps);
        progress->setValue(qRound(fraction * progressSteps));
        progress->update();
    });
    connect(engine, &Engine::busyChanged, progress, &QWidget::setVisible);
    connect(engine, &Engine::finished, activity, &QLabel::clear);
    connect(engine, &Engine::stopped, this, [=] { activity->setText("Stopped."); });
    connect(&bench, &Workbench::saved, this,
            [=](const QString &path) { activity->setText("Saved " + path); });
    connect(&bench, &Workbench::devicesFound, this,
            [gpu, &bench] { gpu->setText(gpuLine(*bench.devices())); });
}
