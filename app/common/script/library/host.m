% Texts, times and the device.

function y = newline
y = sprintf('\n');
end

function y = int2str(x)
y = num2str(round(x));
end

function y = mat2str(A)
y = '';
gap = '';
for row = A.'
    for x = row.'
        y = [y gap num2str(x, 15)];
        gap = ' ';
    end
    gap = ';';
end
if numel(A) ~= 1
    y = ['[' y ']'];
end
end

% Seconds between two readings of clock.
function y = etime(later, earlier)
year = @(t) t(1) - (t(2) < 3);
day = @(t) floor(365.25 * year(t)) + floor(30.6 * mod(t(2) + 9, 12) + 0.5) + t(3);
days = day(later) - day(earlier);
y = ((days * 24 + later(4) - earlier(4)) * 60 + later(5) - earlier(5)) * 60 + later(6) - earlier(6);
end

function y = gpuDeviceCount(~)
y = 1;
end

function y = canUseGPU
y = true;
end

function y = strcmpi(a, b)
y = ischar(a) && ischar(b) && strcmp(lower(a), lower(b));
end
