#include "ui/devices/doctor_dialog.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>

namespace
{

constexpr QSize dialogSize(780, 620);
constexpr int nameWidth = 104;
constexpr const char *dialogName = "doctor";

struct Outcome {
    std::shared_ptr<ga_checkup> checkup;
    QString text;
};

Badge badgeOf(ga_health health)
{
    switch (health) {
    case GA_HEALTH_GOOD:
        return {Glyph::Tick, theme::Tone::Good};
    case GA_HEALTH_DOUBTFUL:
        return Badge::caution;
    case GA_HEALTH_FAILED:
        return {Glyph::Close, theme::Tone::Bad};
    case GA_HEALTH_ABSENT:
        break;
    }
    return Badge::information;
}

class Mark : public QWidget
{
public:
    explicit Mark(ga_health health) : m_badge(badgeOf(health))
    {
        setFixedSize(fontMetrics().height(), fontMetrics().height());
        setAccessibleName(ga_health_name(health));
        setToolTip(ga_health_name(health));
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        m_badge.paint(painter, rect(), palette());
    }

private:
    Badge m_badge;
};

QGridLayout *addCard(QBoxLayout *cards, const QString &device)
{
    auto *card = new Card;
    auto *grid = makeGrid(card, 10, 6, {4, 10, 4, 12});
    grid->setColumnMinimumWidth(1, nameWidth);
    grid->setColumnStretch(2, 1);
    grid->addWidget(Label::make(device)->bold(1.15)->elide(), 0, 0, 1, 3);
    cards->addWidget(card);
    return grid;
}

void addSymptom(QGridLayout *grid, const ga_symptom &symptom)
{
    const int row = grid->rowCount();
    const auto addText = [grid](int at, Label *label) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
        grid->addWidget(label, at, 2);
    };
    const bool isGood = symptom.health == GA_HEALTH_GOOD;
    grid->addWidget(new Mark(symptom.health), row, 0, Qt::AlignTop);
    grid->addWidget(new Label(symptom.name), row, 1, Qt::AlignTop);
    Label *sentence =
        Label::make(symptom.sentence, isGood ? Label::Faint : Label::Normal)->scaled(1, !isGood);
    addText(row, sentence);
    if (*symptom.remedy)
        addText(row + 1, new Label(symptom.remedy));
}

ga_status examine(const Call &call, const QByteArray &device, Outcome &outcome)
{
    const ga_status status =
        ga_doctor(call.session, device.isEmpty() ? nullptr : device.constData(), call.observer,
                  into(outcome.checkup, ga_checkup_free), call.error);
    return status == GA_OK ? ga_checkup_text(outcome.checkup.get(), into(outcome.text), call.error)
                           : status;
}

} // namespace

void DoctorDialog::showFor(Workbench &bench, QWidget *window)
{
    auto *dialog = dynamic_cast<DoctorDialog *>(window->findChild<QDialog *>(dialogName));
    if (!dialog)
        dialog = new DoctorDialog(bench, window);
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
    dialog->check();
}

DoctorDialog::DoctorDialog(Workbench &bench, QWidget *parent)
    : PageDialog(parent, "Check set-up"), m_engine(bench.engine()), m_list(scrolling(new QWidget)),
      m_again(textButton("Check &again")), m_copy(new QPushButton("&Copy as text"))
{
    setObjectName(dialogName);
    m_subject->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_copy->setAccessibleName("Copy as text");
    layOut(dialogSize, vbox({m_banner, {m_list, 1}}, 10), {m_subject, m_again, m_copy})
        ->setDefault(true);
    offer(bench.devices());

    connect(&bench, &Workbench::devicesFound, this, [this, &bench] { offer(bench.devices()); });
    connect(m_subject, qOverload<int>(&QComboBox::activated), this, &DoctorDialog::check);
    connect(m_again, &QPushButton::clicked, this, &DoctorDialog::check);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_text); });
    connect(&m_engine, &Engine::progressed, this, [this](const QString &stage) {
        if (m_isChecking)
            m_banner->present(Badge::information, "Checking…", stage);
    });
    connect(&m_engine, &Engine::busyChanged, this, [this](bool busy) {
        if (busy || !m_isChecking)
            return;
        setChecking(false);
        m_banner->present(Badge::information, "The check ended before it was done.", {});
    });
}

void DoctorDialog::offer(const ga_device_list *devices)
{
    const QString chosen = m_subject->currentText();
    m_subject->clear();
    m_subject->addItem("This computer");
    for (size_t i = 0; devices && i < devices->count; i++) {
        if (const ga_device &device = *devices->devices[i]; *device.host)
            m_subject->addItem(device.id, QByteArray(device.id));
    }
    m_subject->setCurrentText(chosen);
    m_subject->setVisible(m_subject->count() > 1);
}

void DoctorDialog::setChecking(bool isChecking)
{
    m_isChecking = isChecking;
    m_subject->setEnabled(!isChecking);
    m_again->setEnabled(!isChecking);
    m_copy->setEnabled(!m_text.isEmpty());
}

// On the window's own engine, so that it neither disturbs a run's timings nor is disturbed by one.
void DoctorDialog::check()
{
    if (m_isChecking)
        return;
    m_text.clear();
    setChecking(true);
    delete m_list->takeWidget();
    m_banner->present(Badge::information, "Checking…", {});
    m_task.take(m_engine.start<Outcome>(
        "Checking the set-up",
        [device = m_subject->currentData().toByteArray()](const Call &call, Outcome &outcome) {
            return examine(call, device, outcome);
        },
        [this](const Outcome &outcome) {
            m_text = outcome.text;
            present(*outcome.checkup);
        }));
}

void DoctorDialog::present(const ga_checkup &checkup)
{
    setChecking(false);
    m_banner->present(badgeOf(checkup.health), checkup.headline, {});
    QBoxLayout *cards = vbox({}, 10);
    QGridLayout *grid = nullptr;
    QString device;
    for (size_t i = 0; i < checkup.count; i++) {
        const ga_symptom &symptom = *checkup.symptoms[i];
        if (std::exchange(device, symptom.device) != symptom.device || !grid)
            grid = addCard(cards, device);
        addSymptom(grid, symptom);
    }
    cards->addStretch(1);
    m_list->setWidget(panel(cards));
}
