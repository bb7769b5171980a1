% Fit a ringing decay to noisy readings,
% by Gauss-Newton least squares.
n = 20000;
t = gpuArray(linspace(0, 8, n)');
model = @(p) p(1) * exp(-p(2) * t) .* cos(p(3) * t + p(4));
readings = model([2; 0.4; 5; 0.7]) + 0.05 * randn(n, 1);

p = [1.5; 0.5; 4.9; 0.5];   % a first guess
for step = 1:8
    fade = exp(-p(2) * t);
    c = fade .* cos(p(3) * t + p(4));
    s = fade .* sin(p(3) * t + p(4));
    J = [c, -p(1) * t .* c, -p(1) * t .* s, -p(1) * s];
    p = p + (J' * J) \ (J' * (readings - p(1) * c));
end

fprintf('Amplitude %.3f, decay %.3f\n', p(1), p(2));
fprintf('Frequency %.3f, phase %.3f\n', p(3), p(4));
fitted = model(p);
plot(t, readings, '.', t, fitted);
