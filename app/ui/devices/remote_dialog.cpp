#include "ui/devices/remote_dialog.h"

#include "ui/common/dialogs.h"
#include "ui/common/form_dialog.h"

#include <QPointer>

namespace
{

constexpr int fieldWidth = 400;

class RemoteDialog : public FormDialog
{
public:
    RemoteDialog(Workbench &bench, QWidget *parent, const ga_device *saved);

    void accept() override;
    void reject() override;

private:
    QLineEdit *addField(const QString &name, const char *text, const QString &example);
    QString refusal() const;
    void setConnecting(bool isConnecting);
    void finish(const QString &failure);

    Workbench &m_bench;
    QLineEdit *m_device, *m_worker, *m_launcher;
    bool m_isConnecting = false;
    std::weak_ptr<Engine::Task> m_task;
};

RemoteDialog::RemoteDialog(Workbench &bench, QWidget *parent, const ga_device *saved)
    : FormDialog(parent, saved ? "Change remote device" : "Add remote device", "Connect"),
      m_bench(bench),
      m_device(addField("&Device", saved ? saved->id : "", "ssh://user@host/cuda:0")),
      m_worker(addField("&Worker", saved ? saved->worker : "",
                        "Its path or folder there, unless it is in PATH")),
      m_launcher(addField("&Launcher", saved ? saved->launcher : "",
                          "None, or for instance: srun --gres=gpu:1"))
{
    m_device->setReadOnly(saved != nullptr);
    const QString advice = "gpuarith must be installed there. It logs in with your own ssh "
                           "config and keys, so try ssh in a terminal first.";
    addRemark(Label::make(advice, Label::Faint)->wrap());
    setCheck([this] { return refusal(); });
    connect(&bench.engine(), &Engine::progressed, this, [this](const QString &stage) {
        if (m_isConnecting)
            say(stage + "…", Label::Faint);
    });
}

QLineEdit *RemoteDialog::addField(const QString &name, const char *text, const QString &example)
{
    QLineEdit *field = addText(name, text);
    field->setPlaceholderText(example);
    field->setMinimumWidth(fieldWidth);
    return field;
}

QString RemoteDialog::refusal() const
{
    ga_error error{};
    const QByteArray id = m_device->text().trimmed().toUtf8();
    if (id.isEmpty())
        return " "; // nothing to complain of yet
    return ga_device_id_check(id.constData(), &error) == GA_OK ? QString() : error.message;
}

void RemoteDialog::setConnecting(bool isConnecting)
{
    m_isConnecting = isConnecting;
    for (QLineEdit *field : {m_device, m_worker, m_launcher})
        field->setEnabled(!isConnecting);
    setAcceptable(!isConnecting);
}

void RemoteDialog::accept()
{
    if (m_isConnecting)
        return;
    setConnecting(true);
    m_task = m_bench.engine().start<QString>(
        "Adding the device",
        [id = m_device->text().trimmed().toUtf8(), worker = m_worker->text().trimmed().toUtf8(),
         launcher = m_launcher->text().toUtf8()](const Call &call, QString &failure) {
            const ga_route route{sizeof route, worker.constData(), launcher.constData(), false};
            const ga_status status =
                ga_device_add(call.session, id.constData(), &route, call.observer, call.error);
            if (status != GA_OK)
                failure = call.error->message;
            return status == GA_CANCELLED ? status : GA_OK;
        },
        [dialog = QPointer(this), &bench = m_bench](const QString &failure) {
            bench.findDevices();
            if (dialog)
                dialog->finish(failure);
        });
}

void RemoteDialog::finish(const QString &failure)
{
    setConnecting(false);
    if (failure.isEmpty()) {
        emit m_bench.deviceAdded(m_device->text().trimmed());
        FormDialog::accept();
        return;
    }
    say(failure, Label::Error);
    m_device->setFocus();
}

void RemoteDialog::reject()
{
    Engine::cancel(m_task);
    FormDialog::reject();
}

} // namespace

void askForRemoteDevice(Workbench &bench, QWidget *parent, const ga_device *saved)
{
    present(new RemoteDialog(bench, parent, saved));
}
