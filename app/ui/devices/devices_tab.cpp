#include "ui/devices/devices_tab.h"

#include "ui/common/actions.h"
#include "ui/common/parts.h"
#include "ui/common/text.h"
#include "ui/devices/remote_dialog.h"
#include "ui/session/verdict_banner.h"

namespace
{

constexpr int columns = 2;
constexpr int variantsPerLine = 6;

QString extent(const int32_t *sides)
{
    return QStringList{text::count(sides[0]), text::count(sides[1]), text::count(sides[2])}.join(
        " × ");
}

void addFacts(FactCard *card, const ga_device &device)
{
    card->add("Model", device.name);
    const QString unused = device.is_saved ? "" : text::bytes(device.memory_free) + " free of ";
    card->add("Memory", unused + text::bytes(device.memory_total));
    if (device.is_gpu) {
        card->add("Compute capability",
                  QString("%1.%2").arg(device.capability_major).arg(device.capability_minor));
        card->add("Multiprocessors", text::count(device.multiprocessors));
        card->add("Threads per block", "at most " + text::count(device.max_threads_per_block));
        card->add("Largest block", extent(device.max_block));
        card->add("Largest grid", extent(device.max_grid));
        card->add("Driver", "CUDA " + QString(device.driver_version));
        card->add("Runtime", "CUDA " + QString(device.runtime_version));
    } else {
        card->add("Threads", text::count(device.threads));
        card->add("BLAS", device.blas);
    }
    const QStringList variants = QString(device.variants).split(' ');
    for (int i = 0; i < variants.size(); i += variantsPerLine) {
        const bool goesOn = i + variantsPerLine < variants.size();
        card->add(i == 0 ? "Variants" : "",
                  variants.mid(i, variantsPerLine).join(", ") + (goesOn ? "," : ""));
    }
}

FactCard *cardFor(const ga_device &device)
{
    auto *card = new FactCard(
        QString(device.host[0] ? "Remote " : "") + (device.is_gpu ? "GPU" : "CPU"), device.id);
    if (device.is_saved)
        card->add("State", device.is_connected ? "Connected" : "Not connected; a run connects");
    if (device.is_saved && device.memory_total == 0) // it was written in by hand
        card->add("Model", "Not asked yet");
    else
        addFacts(card, device);
    if (device.worker[0])
        card->add("Worker", device.worker);
    if (device.launcher[0])
        card->add("Launcher", device.launcher);
    return card;
}

} // namespace

DevicesTab::DevicesTab(Workbench &bench, const Actions &actions) : m_bench(bench)
{
    m_cards->setSpacing(12);
    for (int column = 0; column < columns; column++)
        m_cards->setColumnStretch(column, 1);
    setLayout(vbox({m_cards,
                    space(6),
                    {buttonFor(actions.addRemote, "Add remote device…"), 0, Qt::AlignLeft},
                    spring(1)},
                   usualSpacing, pageMargins));
    connect(&bench, &Workbench::devicesFound, this, &DevicesTab::showDevices);
    connect(&bench, &Workbench::runChosen, this, [this] { // a run may have connected
        if (isVisible())
            m_bench.findDevices();
    });
}

// Free memory changes, and a search that failed deserves another try.
void DevicesTab::showEvent(QShowEvent * /*event*/)
{
    m_bench.findDevices();
}

void DevicesTab::showDevices()
{
    const ga_device_list &list = *m_bench.devices();
    deleteWidgets(m_cards);
    int firstRow = 0;
    if (list.no_gpu_reason) {
        auto *banner = new VerdictBanner;
        banner->present(Badge::information, list.no_gpu_reason,
                        "Runs can compare the tuned CPU code with plain loops, or use a GPU on "
                        "another machine.");
        m_cards->addWidget(banner, firstRow++, 0, 1, columns);
    }
    for (int i = 0; i < static_cast<int>(list.count); i++) {
        FactCard *card = cardFor(*list.devices[i]);
        if (list.devices[i]->is_saved)
            card->addFooter(buttonsFor(*list.devices[i]));
        m_cards->addWidget(card, firstRow + i / columns, i % columns);
    }
}

QLayout *DevicesTab::buttonsFor(const ga_device &saved)
{
    auto *row = new QHBoxLayout;
    const auto add = [this, row](const QString &title, const QString &tip, auto act) {
        auto *button = described(new QPushButton(title), title, tip);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
        return button;
    };
    const auto call = [this](const QString &title, auto work) {
        m_bench.engine().perform(title, work, [this] { m_bench.findDevices(); });
    };
    const QByteArray id = saved.id;
    add("Change…", "Its worker's path and its launcher",
        [this, saved] { askForRemoteDevice(m_bench, window(), &saved); });
    QPushButton *disconnect =
        add("Disconnect",
            "End its worker, which frees the GPU for others. The next run connects again.", [=] {
                call("Disconnecting", [id](const Call &c) {
                    ga_session_disconnect(c.session, id.constData());
                    return GA_OK;
                });
            });
    disconnect->setEnabled(saved.is_connected);
    add("Remove", "Disconnect, and forget this device", [=] {
        call("Removing the device",
             [id](const Call &c) { return ga_device_remove(c.session, id.constData(), c.error); });
    });
    row->addStretch();
    return row;
}
