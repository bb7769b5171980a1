#include "ui/sweep/sweep_controls.h"

#include "ui/common/parts.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"

#include <QComboBox>

namespace
{

const QString devices = "devices", variants = "variants", types = "types";
const QString sizeNameKey = "sweep.size_name";
constexpr int deviceRole = Qt::UserRole + 1;
constexpr qint64 usualFrom = 16;
constexpr qint64 largestSize = 1 << 28;

QComboBox *picker(const QString &name, const QString &toolTip)
{
    auto *box = described(new QComboBox, name, toolTip);
    box->setMaxVisibleItems(30);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

// As a workspace keeps it: "512", "variants cuda:0".
QString valueAt(const QComboBox &box, int index)
{
    return (box.itemData(index).toString() + ' ' + box.itemData(index, deviceRole).toString())
        .trimmed();
}

} // namespace

SweepControls::SweepControls(Workbench &bench, QAction *start)
    : m_subject(picker("What to compare", "What the curves stand for")),
      m_sizeName(picker("What to vary", "The script's number that takes each size in turn")),
      m_from(picker("Smallest size", "The smallest n")),
      m_to(picker("Largest size",
                  "The largest n. Automatic goes on until a matrix has 8192×8192 cells.")),
      m_steps(picker("Sizes per doubling", "More sizes give a smoother curve, and take longer")),
      m_limit(picker("Time limit", "A curve ends after a run that took longer than this")),
      m_sizesCaption(new Label("Sizes", Label::Faint))
{
    m_subject->addItem("The two devices", devices);
    m_subject->setMinimumWidth(120); // a remote device's long id must not widen the window
    m_to->addItem("Automatic", 0);
    for (qint64 n = 2; n <= largestSize; n *= 2) {
        m_from->addItem(QString::number(n / 2), n / 2);
        m_to->addItem(QString::number(n), n);
    }
    m_from->setCurrentIndex(m_from->findData(usualFrom));
    for (const int steps : {1, 2, 4})
        m_steps->addItem(QString("%1 per doubling").arg(steps), steps);
    const ga_sweep_spec usual = GA_SWEEP_SPEC_INIT;
    for (const double ms : {usual.limit_ms, 4 * usual.limit_ms, 20 * usual.limit_ms})
        m_limit->addItem(text::ms(ms), ms);
    m_limit->addItem("None", 0);

    for (const auto &[key, box] : {std::pair{"sweep.compare", m_subject},
                                   {"sweep.from", m_from},
                                   {"sweep.to", m_to},
                                   {"sweep.steps", m_steps},
                                   {"sweep.limit_ms", m_limit}}) {
        m_controls.push_back({key, box, box->currentIndex()});
        connect(box, indexChanged, this, &SweepControls::changed);
    }

    constexpr int groupGap = 10;
    const auto caption = [](const QString &name) { return new Label(name, Label::Faint); };
    setLayout(hbox({caption("Compare"), m_subject, space(groupGap), m_sizesCaption, m_sizeName,
                    m_from, caption("to"), m_to, m_steps, space(groupGap), caption("Limit"),
                    m_limit, space(groupGap), spring(), primary(buttonFor(start, "Start"))},
                   6));
    m_sizeName->hide();
    connect(m_sizeName, indexChanged, this, [this] {
        m_chosenName = m_sizeName->currentData().toString();
        emit changed();
    });
    connect(&bench, &Workbench::devicesFound, this,
            [this, &bench] { offerDevices(*bench.devices()); });
}

void SweepControls::offerDevices(const ga_device_list &list)
{
    while (m_subject->count() > 1)
        m_subject->removeItem(1);
    for (const QString &subject : {variants, types}) {
        for (size_t i = list.count; i-- > 0;) {
            const ga_device &device = *list.devices[i];
            const QString name = device.host[0] || (device.is_gpu && list.count > 2) ? device.id
                                 : device.is_gpu                                     ? "the GPU"
                                                                                     : "the CPU";
            m_subject->addItem((subject == variants ? "Variants on " : "Types on ") + name,
                               subject);
            m_subject->setItemData(m_subject->count() - 1, QString(device.id), deviceRole);
        }
    }
}

void SweepControls::offerSizeNames(const QStringList &names)
{
    const QSignalBlocker blocker(m_sizeName);
    m_sizeName->clear();
    for (const QString &name : names)
        m_sizeName->addItem(name + " from", name);
    for (const QString &preferred : {QString("N"), QString("n"), m_chosenName}) {
        if (names.contains(preferred))
            m_sizeName->setCurrentIndex(m_sizeName->findData(preferred));
    }
    m_sizeName->setVisible(!names.isEmpty());
    m_sizesCaption->setVisible(names.isEmpty());
}

Controls SweepControls::values() const
{
    Controls values;
    for (const Control &control : m_controls)
        values[control.key] = valueAt(*control.box, control.box->currentIndex());
    if (!m_chosenName.isEmpty())
        values[sizeNameKey] = m_chosenName;
    return values;
}

void SweepControls::setValues(const Controls &values)
{
    m_chosenName = values.value(sizeNameKey);
    if (const int index = m_sizeName->findData(m_chosenName); index >= 0)
        m_sizeName->setCurrentIndex(index);
    for (const Control &control : m_controls) {
        int chosen = control.usualIndex;
        for (int i = 0; i < control.box->count(); i++) {
            if (valueAt(*control.box, i) == values.value(control.key))
                chosen = i;
        }
        control.box->setCurrentIndex(chosen);
    }
}

SweepRequest SweepControls::request(const RunRequest &run) const
{
    SweepRequest request;
    request.run = run;
    request.sizeName = m_sizeName->currentData().toString();
    request.from = m_from->currentData().toLongLong();
    request.to = m_to->currentData().toLongLong();
    request.steps = m_steps->currentData().toInt();
    request.limitMs = m_limit->currentData().toDouble();

    const QString subject = m_subject->currentData().toString();
    const QString device = m_subject->currentData(deviceRole).toString();
    if (subject == devices)
        request.devices << run.devices[0] << run.devices[1];
    else
        request.devices << (subject == variants ? device + "@all" : device);
    if (subject == types)
        request.dtypes = numberTypes();
    else if (run.dtype != GA_DTYPE_AUTO)
        request.dtypes.push_back(run.dtype);
    return request;
}
